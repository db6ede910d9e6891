/* orc FILE.ll FUNCTION: prints the seconds that LLVM's JIT, once running, takes from the IR's text
 * to the function's address, with -O3 for this processor. */
#include "measure/clock.h"

#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* The first try also warms it up. */
enum { TRIES = 4 };

static void fail_if(bool failed, const char *message)
{
    if (!failed)
        return;
    fprintf(stderr, "orc: %s\n", message);
    exit(EXIT_FAILURE);
}

static void check(LLVMErrorRef error)
{
    fail_if(error != NULL, error ? LLVMGetErrorMessage(error) : "");
}

static LLVMTargetMachineRef host_machine(void)
{
    char *triple = LLVMGetDefaultTargetTriple(), *message = NULL;
    LLVMTargetRef target = NULL;
    bool failed = LLVMGetTargetFromTriple(triple, &target, &message);
    fail_if(failed, message);
    return LLVMCreateTargetMachine(target, triple, LLVMGetHostCPUName(), LLVMGetHostCPUFeatures(),
                                   LLVMCodeGenLevelAggressive, LLVMRelocPIC, LLVMCodeModelDefault);
}

static LLVMOrcThreadSafeModuleRef read_and_optimise(const char *path, LLVMTargetMachineRef machine)
{
    LLVMContextRef context = LLVMContextCreate();
    LLVMMemoryBufferRef text = NULL;
    LLVMModuleRef module = NULL;
    char *message = NULL;
    bool failed = LLVMCreateMemoryBufferWithContentsOfFile(path, &text, &message) ||
                  LLVMParseIRInContext(context, text, &module, &message);
    fail_if(failed, message);
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMPassBuilderOptionsSetLoopVectorization(options, true);
    LLVMPassBuilderOptionsSetSLPVectorization(options, true);
    check(LLVMRunPasses(module, "default<O3>", machine, options));
    LLVMDisposePassBuilderOptions(options);
    return LLVMOrcCreateNewThreadSafeModule(
        module, LLVMOrcCreateNewThreadSafeContextFromLLVMContext(context));
}

int main(int count, char **arguments)
{
    fail_if(count != 3, "usage: orc FILE.ll FUNCTION");
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    LLVMTargetMachineRef machine = host_machine();
    LLVMOrcLLJITRef jit = NULL;
    check(LLVMOrcCreateLLJIT(&jit, NULL));
    double best = INFINITY;
    for (int try = 0; try < TRIES; try++) {
        LLVMOrcResourceTrackerRef tracker =
            LLVMOrcJITDylibCreateResourceTracker(LLVMOrcLLJITGetMainJITDylib(jit));
        LLVMOrcExecutorAddress address = 0;
        double start = bench_now();
        check(LLVMOrcLLJITAddLLVMIRModuleWithRT(jit, tracker,
                                                read_and_optimise(arguments[1], machine)));
        check(LLVMOrcLLJITLookup(jit, &address, arguments[2]));
        best = fmin(best, bench_now() - start);
        check(LLVMOrcResourceTrackerRemove(tracker));
    }
    printf("%g\n", best);
    return EXIT_SUCCESS;
}
