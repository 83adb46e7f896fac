/* The parent's side of the pool: it hands out pipelines, and replaces a worker that dies. */
#include "verify/workers.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "verify/worker.h"

enum {
    NO_CHANNEL = -1
};

/* A worker is either busy or gone. */
struct worker {
    pid_t process;
    size_t pipeline;
};

struct pool {
    const struct worklist *worklist;
    const struct options *options;
    struct summary *summary;
    struct diagnostics *diagnostics;
    size_t size;
    struct worker *workers;
    struct pollfd *channels;   /* by worker */
    struct mailbox *mailboxes; /* by worker */
    size_t started, finished;  /* pipelines */
};

static bool fail(struct pool *pool, const char *action, const char *cause)
{
    diagnose_error(pool->diagnostics, place_of_program(), "cannot %s: %s", action, cause);
    return false;
}

static bool start_worker(struct pool *pool, size_t worker)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return fail(pool, "start a worker", strerror(errno));
    pool->channels[worker].fd = ends[0];
    pool->mailboxes[worker] = (struct mailbox){0};

    (void)fflush(stdout);
    pid_t process = fork();
    if (process == 0) {
        /* A channel must close when the parent closes it. */
        for (size_t i = 0; i < pool->size; i++)
            if (pool->channels[i].fd != NO_CHANNEL)
                close(pool->channels[i].fd);
        worker_serve(ends[1], &pool->mailboxes[worker], pool->worklist, pool->options);
    }
    if (process < 0) {
        fail(pool, "start a worker", strerror(errno));
        close(ends[0]);
        pool->channels[worker].fd = NO_CHANNEL;
    }
    close(ends[1]);
    pool->workers[worker].process = process;
    return process > 0;
}

/* Returns the worker's status, as waitpid() gives it. */
static int dismiss_worker(struct pool *pool, size_t worker)
{
    close(pool->channels[worker].fd);
    pool->channels[worker].fd = NO_CHANNEL;
    int status = 0;
    waitpid(pool->workers[worker].process, &status, 0);
    return status;
}

static bool assign_next_pipeline(struct pool *pool, size_t worker)
{
    bool is_running = pool->channels[worker].fd != NO_CHANNEL;
    if (pool->started == pool->worklist->jobs.count) {
        if (is_running)
            dismiss_worker(pool, worker);
        return true;
    }
    if (!is_running && !start_worker(pool, worker))
        return false;

    size_t pipeline = pool->started++;
    pool->workers[worker].pipeline = pipeline;
    pool->mailboxes[worker].outcome = (struct outcome){0};
    /* If this fails, the worker is dead, and poll() will say so. */
    send(pool->channels[worker].fd, &pipeline, sizeof pipeline, MSG_NOSIGNAL);
    return true;
}

static void describe_death(const struct pool *pool, int status, char *text, size_t size)
{
    if (!WIFSIGNALED(status))
        (void)snprintf(text, size, "the driver exited with status %d", WEXITSTATUS(status));
    else if (WTERMSIG(status) == SIGALRM)
        (void)snprintf(text, size, "timed out after %u s", pool->options->timeout_seconds);
    else
        (void)snprintf(text, size, "the driver crashed (%s)", strsignal(WTERMSIG(status)));
}

/*
 * Turns a worker's death into a verdict. Returns false if the worker died before it had a device.
 */
static bool record_death(struct pool *pool, size_t worker)
{
    char death[128];
    describe_death(pool, dismiss_worker(pool, worker), death, sizeof death);
    struct mailbox *mailbox = &pool->mailboxes[worker];
    if (!mailbox->device_name[0])
        return fail(pool, "open a Vulkan device",
                    mailbox->device_failure[0] ? mailbox->device_failure : death);

    struct verdict *verdict = &mailbox->outcome.verdict;
    bool blame_optimized = mailbox->outcome.time_limit.running_optimized;
    verdict->kind = blame_optimized ? VERDICT_INVALID : VERDICT_UNSUPPORTED;
    (void)snprintf(verdict->detail, sizeof verdict->detail, "%s on the %s pipeline", death,
                   blame_optimized ? "optimized" : "original");
    return true;
}

static bool collect_outcome(struct pool *pool, size_t worker)
{
    char answer = 0;
    if (recv(pool->channels[worker].fd, &answer, 1, 0) != 1 && !record_death(pool, worker))
        return false;
    const struct mailbox *mailbox = &pool->mailboxes[worker];
    summary_add(pool->summary, pool->workers[worker].pipeline, &mailbox->outcome,
                mailbox->device_name);
    pool->finished++;
    return true;
}

static bool run_pool(struct pool *pool)
{
    for (size_t i = 0; i < pool->size; i++)
        if (!assign_next_pipeline(pool, i))
            return false;
    while (pool->finished < pool->started) {
        if (poll(pool->channels, pool->size, -1) < 0) {
            if (errno == EINTR)
                continue;
            return fail(pool, "wait for the workers", strerror(errno));
        }
        for (size_t i = 0; i < pool->size; i++)
            if (pool->channels[i].revents &&
                !(collect_outcome(pool, i) && assign_next_pipeline(pool, i)))
                return false;
    }
    return true;
}

static bool run_pool_and_stop_it(struct pool *pool)
{
    for (size_t i = 0; i < pool->size; i++)
        pool->channels[i] = (struct pollfd){.fd = NO_CHANNEL, .events = POLLIN};
    bool complete = run_pool(pool);
    for (size_t i = 0; i < pool->size; i++) {
        if (pool->channels[i].fd != NO_CHANNEL) {
            kill(pool->workers[i].process, SIGKILL);
            dismiss_worker(pool, i);
        }
    }
    return complete;
}

bool workers_run(const struct worklist *worklist, const struct options *options,
                 struct summary *summary, struct diagnostics *diagnostics)
{
    size_t size =
        options->worker_count < worklist->jobs.count ? options->worker_count : worklist->jobs.count;
    if (size == 0)
        return true;
    size_t shared_bytes = size * sizeof(struct mailbox);
    struct pool pool = {
        .worklist = worklist,
        .options = options,
        .summary = summary,
        .diagnostics = diagnostics,
        .size = size,
        .workers = calloc(size, sizeof *pool.workers),
        .channels = calloc(size, sizeof *pool.channels),
        .mailboxes =
            mmap(NULL, shared_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0),
    };
    bool has_memory = pool.workers && pool.channels && pool.mailboxes != MAP_FAILED;
    bool complete =
        has_memory ? run_pool_and_stop_it(&pool) : fail(&pool, "start a worker", "out of memory");
    if (pool.mailboxes != MAP_FAILED)
        munmap(pool.mailboxes, shared_bytes);
    free(pool.channels);
    free(pool.workers);
    return complete;
}
