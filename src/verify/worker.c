/*
 * The child's side of the pool. The child sets its own alarm, so a hang ends even if the parent is
 * gone.
 */
#include "verify/worker.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

static void prepare_process(void)
{
    /* Whatever a driver or a layer prints must not mix with the verdicts. */
    dup2(STDERR_FILENO, STDOUT_FILENO);
    (void)signal(SIGALRM, SIG_DFL);
    /* The workers already fill the cores, and no shader is seen twice. */
    setenv("LP_NUM_THREADS", "0", false);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", false);
    /* A draw is tiny, so lavapipe's time goes into compiling. This halves that. */
    setenv("GALLIVM_PERF", "nopt", false);
    /* Without this, Mesa creates a folder in /tmp, and crashes if another worker is first. */
    setenv("XDG_RUNTIME_DIR", "/tmp", false);
}

/* Exit handlers belong to the parent, and a driver's may hang. */
static _Noreturn void leave(int status)
{
    (void)fflush(stdout);
    _exit(status);
}

static struct device *open_device(const char *wanted, struct mailbox *mailbox)
{
    struct text why = {0};
    struct device *device = device_open(wanted, &why);
    if (!device) {
        (void)snprintf(mailbox->device_failure, sizeof mailbox->device_failure, "%s",
                       why.bytes ? why.bytes : "out of memory");
        leave(EXIT_FAILURE);
    }
    text_free(&why);
    (void)snprintf(mailbox->device_name, sizeof mailbox->device_name, "%s", device_name(device));
    return device;
}

_Noreturn void worker_serve(int channel, struct mailbox *mailbox, const struct worklist *worklist,
                            const struct options *options)
{
    prepare_process();
    alarm(options->timeout_seconds);
    struct device *device = open_device(options->device, mailbox);
    alarm(0);

    size_t index = 0;
    while (recv(channel, &index, sizeof index, MSG_WAITALL) == sizeof index) {
        time_limit_start(&mailbox->outcome.time_limit, options->timeout_seconds);
        check_pipeline(&worklist->jobs.at[index], options, device, &mailbox->outcome);
        time_limit_stop();
        send(channel, "", 1, MSG_NOSIGNAL);
    }

    alarm(options->timeout_seconds);
    device_close(device);
    leave(EXIT_SUCCESS);
}
