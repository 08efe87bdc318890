/* main.cc - print each CPU's resources and their masks as JSON, for tare to embed.
 *
 * llvm-mca prints neither groups nor masks, and LLVM has them in its C++ interface only.
 */
#include <llvm/ADT/ArrayRef.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/MCA/Support.h>
#include <llvm/Support/TargetSelect.h>

#include <cinttypes>
#include <cstdio>

using Models = std::vector<const llvm::MCSchedModel *>;

static const char *comma(size_t place)
{
    return place > 0 ? "," : "";
}

static void print_model(const llvm::MCSchedModel &model)
{
    std::vector<uint64_t> masks(model.getNumProcResourceKinds());
    llvm::mca::computeProcResourceMasks(model, masks);

    /* Resource 0 stands for none. */
    for (unsigned i = 1; i < masks.size(); i++) {
        const llvm::MCProcResourceDesc &resource = *model.getProcResource(i);
        printf(R"(%s{"name":"%s","units":%u,"mask":"0x%016)" PRIx64 R"(","members":[)",
               comma(i - 1), resource.Name, resource.NumUnits, masks[i]);

        /* A member is listed once for each of its units. */
        const unsigned *members = resource.SubUnitsIdxBegin;
        for (unsigned j = 0; members && j < resource.NumUnits; j++)
            if (j == 0 || members[j] != members[j - 1])
                printf(R"(%s"%s")", comma(j), model.getProcResource(members[j])->Name);
        printf("]}");
    }
}

/* Many CPUs share a model, so each gets the number of its own among `models`. */
static void print_cpus(const char *triple, Models &models)
{
    std::string error;
    const llvm::Target *target = llvm::TargetRegistry::lookupTarget(triple, error);
    if (!target)
        return;

    std::unique_ptr<llvm::MCSubtargetInfo> info(target->createMCSubtargetInfo(triple, "", ""));
    size_t printed = 0;
    for (const llvm::SubtargetSubTypeKV &cpu : info->getAllProcessorDescriptions()) {
        if (!cpu.SchedModel->hasInstrSchedModel())
            continue;

        size_t number = std::find(models.begin(), models.end(), cpu.SchedModel) - models.begin();
        if (number == models.size())
            models.push_back(cpu.SchedModel);
        printf(R"(%s"%s":%zu)", comma(printed++), cpu.Key, number);
    }
}

int main()
{
    llvm::InitializeAllTargetInfos();
    llvm::InitializeAllTargetMCs();

    Models models;
    size_t printed = 0;
    printf(R"({"llvm":%d,"cpus":{)", LLVM_VERSION_MAJOR);
    for (const char *triple : { "x86_64", "aarch64", "riscv64" }) {
        printf(R"(%s"%s":{)", comma(printed++), triple);
        print_cpus(triple, models);
        printf("}");
    }

    printf(R"(},"models":[)");
    for (size_t i = 0; i < models.size(); i++) {
        printf("%s[", comma(i));
        print_model(*models[i]);
        printf("]\n");
    }
    printf("]}\n");
    return fflush(stdout) != 0;
}
