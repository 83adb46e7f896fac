#include "listing.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define LOAD(device, name) ((PFN_##name)vkGetDeviceProcAddr((device)->handle, #name))

static void print_statistics(const struct device *device,
                             const VkPipelineExecutableInfoKHR *program)
{
    PFN_vkGetPipelineExecutableStatisticsKHR get =
        LOAD(device, vkGetPipelineExecutableStatisticsKHR);
    uint32_t count = 0;
    must(device, get(device->handle, program, &count, NULL), "count statistics");
    VkPipelineExecutableStatisticKHR *all =
        VERIFICATION_NEW(device->verification, VkPipelineExecutableStatisticKHR, count);
    for (uint32_t i = 0; i < count; i++)
        all[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;
    must(device, get(device->handle, program, &count, all), "give statistics");
    for (uint32_t i = 0; i < count; i++)
        if (all[i].format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR)
            printf("%s: %" PRIu64 "\n", all[i].name, all[i].value.u64);
}

static void print_assembly(const struct device *device, const VkPipelineExecutableInfoKHR *program)
{
    PFN_vkGetPipelineExecutableInternalRepresentationsKHR get =
        LOAD(device, vkGetPipelineExecutableInternalRepresentationsKHR);
    uint32_t count = 0;
    must(device, get(device->handle, program, &count, NULL), "count listings");
    VkPipelineExecutableInternalRepresentationKHR *all = VERIFICATION_NEW(
        device->verification, VkPipelineExecutableInternalRepresentationKHR, count);
    for (uint32_t i = 0; i < count; i++)
        all[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR;
    must(device, get(device->handle, program, &count, all), "measure listings");
    for (uint32_t i = 0; i < count; i++)
        all[i].pData = VERIFICATION_NEW(device->verification, char, all[i].dataSize + 1);
    must(device, get(device->handle, program, &count, all), "give listings");
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(all[i].name, "Assembly") == 0)
            puts(all[i].pData);
}

void print_programs(const struct device *device, const char *how, VkPipeline pipeline)
{
    VkPipelineExecutablePropertiesKHR all[MAX_STAGES + 1] = {0}; /* a geometry stage may be two */
    uint32_t count = MAX_STAGES + 1;
    for (uint32_t i = 0; i < count; i++)
        all[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR;
    VkPipelineInfoKHR info = {VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = pipeline};
    must(device,
         LOAD(device, vkGetPipelineExecutablePropertiesKHR)(device->handle, &info, &count, all),
         "name its programs");
    for (uint32_t i = 0; i < count; i++) {
        VkPipelineExecutableInfoKHR program = {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, NULL,
                                               pipeline, i};
        printf("== %s %s\n", how, all[i].name);
        print_statistics(device, &program);
        print_assembly(device, &program);
    }
}
