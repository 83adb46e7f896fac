// The strongest whole-pipeline optimizer that can be assembled from SPIRV-Tools' public API:
// the baseline that spvlto is measured against.
//
//   peer lto|small|solo OUT_DIR PIPELINE_DIR...
//
// "solo" is spirv-opt -O on each stage alone. "lto" adds the library's cross-stage passes, from
// the last stage backwards, and "small" is "lto" with -Os. One thread, one process and no
// validator, so that the time is all optimization. The last line gives the seconds spent.
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <string>
#include <unordered_set>
#include <vector>

#include <spirv-tools/optimizer.hpp>

namespace fs = std::filesystem;
using Words = std::vector<uint32_t>;
enum BuiltIn : uint32_t {
    POINT_SIZE = 1,
    CLIP_DISTANCE = 3,
    CULL_DISTANCE = 4
};

struct Liveness {
    std::unordered_set<uint32_t> locations, builtins;
    bool known = false;
};

static Words read_module(const fs::path &path)
{
    Words words(fs::file_size(path) / 4);
    std::ifstream(path, std::ios::binary)
        .read(reinterpret_cast<char *>(words.data()), words.size() * 4);
    return words;
}

template <typename Register> static bool run(Words &module, Register add_passes)
{
    spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
    optimizer.SetMessageConsumer([](auto, auto, auto &, auto) {});
    add_passes(optimizer);
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    Words result;
    if (!optimizer.Run(module.data(), module.size(), &result, options))
        return false;
    module = std::move(result);
    return true;
}

static bool optimize_stage(Words &module, const std::string &stage, bool link, bool small,
                           Liveness &live)
{
    const bool has_pass = stage != "mesh" && stage != "task";
    const bool trim_outputs = link && live.known && has_pass;
    Liveness inputs;
    inputs.known = link && has_pass && stage != "vert";
    const bool ok = run(module, [&](spvtools::Optimizer &o) {
        if (small)
            o.RegisterSizePasses();
        else
            o.RegisterPerformancePasses();
        if (trim_outputs) {
            o.RegisterPass(
                spvtools::CreateEliminateDeadOutputStoresPass(&live.locations, &live.builtins));
            o.RegisterPass(spvtools::CreateAggressiveDCEPass(false, true));
            o.RegisterPass(spvtools::CreateVectorDCEPass());
            o.RegisterPass(spvtools::CreateAggressiveDCEPass(false, true));
        }
        if (inputs.known)
            o.RegisterPass(
                spvtools::CreateAnalyzeLiveInputPass(&inputs.locations, &inputs.builtins));
    });
    inputs.known &= ok;
    live = std::move(inputs);
    return ok;
}

int main(int argc, char **argv)
{
    if (argc < 4)
        return std::fputs("usage: peer lto|small|solo OUT_DIR PIPELINE_DIR...\n", stderr), 2;
    const bool small = std::string(argv[1]) == "small";
    const bool link = small || std::string(argv[1]) == "lto";
    const auto start = std::chrono::steady_clock::now();
    for (int i = 3; i < argc; i++) {
        const fs::path source = fs::canonical(argv[i]),
                       target = fs::path(argv[2]) / source.filename();
        fs::create_directories(target);
        Liveness live;
        live.known = !fs::exists(
            source / "frag.spv"); // Depth only: just the rasterizer reads the last stage.
        live.builtins = {POINT_SIZE, CLIP_DISTANCE, CULL_DISTANCE};
        for (const std::string stage : {"frag", "mesh", "task", "geom", "tese", "tesc", "vert"}) {
            const fs::path file = source / (stage + ".spv");
            if (!fs::exists(file))
                continue;
            Words module = read_module(file);
            if (!optimize_stage(module, stage, link, small, live))
                std::fprintf(stderr, "%s: left as it was\n", file.c_str());
            std::ofstream(target / file.filename(), std::ios::binary)
                .write(reinterpret_cast<const char *>(module.data()), module.size() * 4);
        }
    }
    std::printf("%.4f\n",
                std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}
