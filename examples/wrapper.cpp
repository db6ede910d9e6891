// foldjit from C++: handles owned by unique_ptr, errors as exceptions, and a callback to the host.
//
//     c++ wrapper.cpp $(pkg-config --cflags --libs foldjit) -o wrapper && ./wrapper
#include <foldjit.h>

#include <cstdint>
#include <iostream>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <vector>

namespace
{

using Engine = std::unique_ptr<fj_engine, decltype(&fj_engine_free)>;
using Module = std::unique_ptr<fj_module, decltype(&fj_module_free)>;
using Error = std::unique_ptr<fj_error, decltype(&fj_error_free)>;

const char source[] = R"(
    #include <stddef.h>
    #include <stdint.h>

    void report(int64_t total);

    int64_t sum_even(const int32_t *a, size_t n)
    {
        int64_t total = 0;
        for (size_t i = 0; i < n; i++)
            if (a[i] % 2 == 0)
                total += a[i];
        report(total);
        return total;
    }
)";

void report(std::int64_t total)
{
    std::cout << "the kernel reports " << total << '\n';
}

void throw_if(fj_error *raw)
{
    Error error(raw, fj_error_free);
    if (error)
        throw std::runtime_error(fj_error_message(error.get()));
}

Module compile()
{
    Engine engine(fj_engine_new(nullptr), fj_engine_free);
    fj_error *error = nullptr;
    fj_engine_define_function(engine.get(), "report", reinterpret_cast<fj_function>(report),
                              &error);
    throw_if(error);
    Module module(fj_compile(engine.get(), source, nullptr, &error), fj_module_free);
    throw_if(error);
    return module;
}

} // namespace

int main()
{
    try {
        Module module = compile();
        auto sum_even = reinterpret_cast<std::int64_t (*)(const std::int32_t *, std::size_t)>(
            fj_module_function(module.get(), "sum_even"));
        std::vector<std::int32_t> numbers(1000);
        std::iota(numbers.begin(), numbers.end(), 1);
        return sum_even(numbers.data(), numbers.size()) == 250500 ? 0 : 1;
    } catch (const std::exception &failure) {
        std::cerr << failure.what();
        return 1;
    }
}
