/*
 * Lists the machine code that the first Vulkan device makes of pipelines, for bench/gpu.py.
 *
 * It first prints a line that names the driver. Each request on standard input is then three lines:
 * "list" or "time", a manifest, which decides the layout and the state, and the folder of the
 * modules to compile. The reply is the listing, unlinked and whole, or the seconds that creating
 * the whole pipeline takes, and then "== end". A line "== failed: CAUSE" voids it.
 *
 * Opening the device takes longer than most pipelines, so that is done once. A child process serves
 * each request, so a driver's crash costs no other, and nothing needs to be freed.
 */
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "compile.h"
#include "listing.h"
#include "manifest/manifest.h"
#include "verify/read/load.h"

enum {
    TIMEOUT_SECONDS = 300,
    TIMED_RUNS = 3
};

struct request {
    char kind[PATH_MAX], manifest[PATH_MAX], folder[PATH_MAX];
};

static const char *const listing_extensions[] = {
    VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME,
    VK_KHR_PIPELINE_LIBRARY_EXTENSION_NAME,
    VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME,
};

static void find_device(struct device *device)
{
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application};
    must(device, vkCreateInstance(&info, NULL, &device->instance), "start");
    if (vkEnumeratePhysicalDevices(device->instance, &(uint32_t){1}, &device->physical) < 0 ||
        !device->physical)
        conclude(device->verification, VERDICT_UNSUPPORTED, "there is no Vulkan device");
    vkGetPhysicalDeviceProperties(device->physical, &device->properties);
    if (!query_features(device->physical, &device->features))
        conclude(device->verification, VERDICT_UNSUPPORTED, "out of memory");
}

static void open_device(struct device *device)
{
    struct features *features = &device->features;
    /* Bounds checks would add to the code, and games run without them. */
    features->v10.features.robustBufferAccess = VK_FALSE;
    features->v13.robustImageAccess = VK_FALSE;
    features->robustness.robustBufferAccess2 = VK_FALSE;
    features->robustness.robustImageAccess2 = VK_FALSE;

    LIST(const char *) extensions = {0};
    for (size_t i = 0; i < features->extension_count; i++)
        APPEND(device->verification, extensions, features->extensions[i]);
    for (size_t i = 0; i < sizeof listing_extensions / sizeof *listing_extensions; i++)
        APPEND(device->verification, extensions, listing_extensions[i]);
    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR listings = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
        &features->v10, VK_TRUE};
    VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT libraries = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT, &listings,
        VK_TRUE};
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               &libraries,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = (uint32_t)extensions.count,
                               .ppEnabledExtensionNames = extensions.at};
    must(device, vkCreateDevice(device->physical, &info, NULL, &device->handle),
         "open with pipeline libraries and executable properties");
}

static const struct pipeline *read_pipeline(struct verification *verification, const char *path)
{
    struct file_contents contents;
    const char *failure = file_read(path, &contents);
    if (failure)
        conclude(verification, VERDICT_UNSUPPORTED, "cannot read %s: %s", path, failure);
    struct diagnostics diagnostics = {0};
    struct manifest manifest = manifest_parse(path, &contents, &diagnostics);
    free(contents.bytes);
    if (!diagnostics_flush(&diagnostics) || manifest.pipeline_count != 1)
        conclude(verification, VERDICT_UNSUPPORTED, "%s must describe one pipeline", path);
    return manifest.pipelines;
}

static void print_listings(const struct device *device, const struct plan *plan,
                           VkPipelineLayout layout, const struct side *side)
{
    const VkPipelineCreateFlags capture =
        VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
        VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR;
    const VkGraphicsPipelineLibraryFlagsEXT halves[] = {
        VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT |
            VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT,
        VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT |
            VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT,
    };
    for (size_t i = 0; i < sizeof halves / sizeof *halves; i++)
        print_programs(device, "unlinked", compile(device, plan, layout, side, halves[i], capture));
    print_programs(device, "whole", compile(device, plan, layout, side, 0, capture));
}

/* The least processor time of a few runs, since the first also pays for being in a new process. */
static void print_time(const struct device *device, const struct plan *plan,
                       VkPipelineLayout layout, const struct side *side)
{
    double least = INFINITY;
    for (int i = 0; i < TIMED_RUNS; i++) {
        clock_t start = clock();
        compile(device, plan, layout, side, 0, 0);
        least = fmin(least, (double)(clock() - start) / CLOCKS_PER_SEC);
    }
    printf("%f\n", least);
}

static void print_reply(const struct device *device, const struct request *request)
{
    const struct pipeline *pipeline = read_pipeline(device->verification, request->manifest);
    const struct stage *descriptions[MAX_STAGES];
    const struct side *original = load_original(device->verification, pipeline, descriptions);
    const struct side *side = load_optimized(device->verification, request->folder, original);
    struct plan plan = make_plan(device, original, &pipeline->state);
    VkPipelineLayout layout = create_layout(device, &plan);
    if (strcmp(request->kind, "time") == 0)
        print_time(device, &plan, layout, side);
    else
        print_listings(device, &plan, layout, side);
}

static _Noreturn void answer(const struct device *device, const struct request *request)
{
    alarm(TIMEOUT_SECONDS);
    if (setjmp(device->verification->on_verdict))
        printf("== failed: %s\n", device->verification->verdict.detail);
    else
        print_reply(device, request);
    _exit(fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

static bool read_line(char line[PATH_MAX])
{
    if (!fgets(line, PATH_MAX, stdin))
        return false;
    line[strcspn(line, "\n")] = '\0';
    return true;
}

static void serve(const struct device *device)
{
    struct request request;
    while (fflush(stdout) == 0 && read_line(request.kind) && read_line(request.manifest) &&
           read_line(request.folder)) {
        pid_t child = fork();
        if (child == 0)
            answer(device, &request);
        int status = 0;
        if (child < 0 || waitpid(child, &status, 0) < 0)
            conclude(device->verification, VERDICT_UNSUPPORTED, "cannot run a child process");
        if (status != 0)
            puts("\n== failed: the driver crashed or hung");
        puts("== end");
    }
}

int main(void)
{
    static struct verification verification;
    static struct device device = {.verification = &verification};
    if (setjmp(verification.on_verdict)) {
        (void)fprintf(stderr, "gpu-listing: error: %s\n", verification.verdict.detail);
        return EXIT_FAILURE;
    }
    find_device(&device);
    open_device(&device);
    uint32_t version = device.properties.driverVersion;
    printf("%s %u.%u.%u\n", device.properties.deviceName, VK_API_VERSION_MAJOR(version),
           VK_API_VERSION_MINOR(version), VK_API_VERSION_PATCH(version));
    serve(&device);
    return EXIT_SUCCESS;
}
