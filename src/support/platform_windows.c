/*
 * Windows. platform_windows.manifest makes UTF-8 the code page of the process, so the arguments and
 * the narrow functions need no conversion. The console has a code page of its own.
 */
#include "support/platform.h"

#ifdef _WIN32

#include <direct.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <windows.h>

/* Has the C runtime expand *.json among the arguments, which the shells leave to the program. */
int _dowildcard = -1;

/* Otherwise each \n becomes \r\n. */
void platform_start(void)
{
    (void)_setmode(_fileno(stdin), _O_BINARY);
    (void)_setmode(_fileno(stdout), _O_BINARY);
    (void)_setmode(_fileno(stderr), _O_BINARY);
}

size_t platform_core_count(void)
{
    DWORD count = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return count > 0 ? count : 1;
}

static HANDLE handle_of(FILE *stream)
{
    return (HANDLE)_get_osfhandle(_fileno(stream));
}

/* A console is given UTF-16: its code page is shared with the other programs of a build. */
int platform_print(const char *text, FILE *stream)
{
    if (!GetConsoleMode(handle_of(stream), &(DWORD){0}))
        return fputs(text, stream);
    int size = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = calloc((size_t)size, sizeof *wide);
    bool printed = wide && MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, size) > 0 &&
                   WriteConsoleW(handle_of(stream), wide, (DWORD)size - 1, &(DWORD){0}, NULL);
    free(wide);
    if (!printed)
        errno = EIO;
    return printed ? 0 : EOF;
}

/* _isatty() would take NUL for a terminal. */
bool platform_prepare_terminal(void)
{
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stderr), &mode) &&
           SetConsoleMode(handle_of(stderr), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

int platform_open_to_read(const char *path)
{
    return _open(path, _O_RDONLY | _O_BINARY);
}

int platform_open_to_write(const char *path)
{
    return _open(path, _O_WRONLY | _O_CREAT | _O_TRUNC | _O_BINARY, _S_IREAD | _S_IWRITE);
}

int platform_open_new(const char *path)
{
    return _open(path, _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
}

/* Windows cannot lock a folder, so this is a mutex that is named after the folder's identity. */
static struct folder_lock lock_folder(const char *path, DWORD milliseconds)
{
    struct file_status status = {0};
    if (platform_inspect(path, &status))
        return (struct folder_lock){0};
    char name[64];
    (void)snprintf(name, sizeof name, "Global\\spvlto-%" PRIx64 "-%" PRIx64, status.identity.device,
                   status.identity.number);
    HANDLE mutex = CreateMutexA(NULL, FALSE, name);
    if (!mutex)
        return (struct folder_lock){0};
    DWORD outcome = WaitForSingleObject(mutex, milliseconds);
    if (outcome == WAIT_OBJECT_0 || outcome == WAIT_ABANDONED)
        return (struct folder_lock){true, (intptr_t)mutex};
    CloseHandle(mutex);
    return (struct folder_lock){0};
}

struct folder_lock platform_lock_folder(const char *path)
{
    return lock_folder(path, INFINITE);
}

struct folder_lock platform_try_lock_folder(const char *path)
{
    struct file_status before = {0};
    struct file_status after = {0};
    if (platform_inspect(path, &before))
        return (struct folder_lock){0};
    struct folder_lock lock = lock_folder(path, 0);
    /* The lock's last holder may have removed the folder meanwhile. */
    if (platform_inspect(path, &after) || before.identity.number != after.identity.number)
        platform_unlock_folder(&lock);
    return lock;
}

void platform_unlock_folder(struct folder_lock *lock)
{
    if (lock->is_held) {
        ReleaseMutex((HANDLE)lock->handle);
        CloseHandle((HANDLE)lock->handle);
    }
    lock->is_held = false;
}

int platform_create_folder(const char *path)
{
    return _mkdir(path);
}

static const char *last_failure(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        return strerror(ENOENT);
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
        return "it is protected, or another program has it open";
    case ERROR_INVALID_NAME:
        return "Windows does not allow that name";
    case ERROR_FILENAME_EXCED_RANGE:
        return strerror(ENAMETOOLONG);
    case ERROR_DISK_FULL:
        return strerror(ENOSPC);
    default:
        return strerror(EIO);
    }
}

static uint64_t join_halves(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

static const char *inspect_handle(HANDLE file, struct file_status *status)
{
    BY_HANDLE_FILE_INFORMATION found = {0};
    bool is_on_disk = GetFileType(file) == FILE_TYPE_DISK;
    const char *failure =
        is_on_disk && !GetFileInformationByHandle(file, &found) ? last_failure() : NULL;
    bool is_folder = found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    *status = (struct file_status){
        .is_regular = is_on_disk && !is_folder,
        .is_folder = is_folder,
        .size = join_halves(found.nFileSizeHigh, found.nFileSizeLow),
        .identity = {found.dwVolumeSerialNumber,
                     join_halves(found.nFileIndexHigh, found.nFileIndexLow)},
    };
    return failure;
}

/* stat() gives every file the number 0, and does not find a folder whose path ends in a slash. */
const char *platform_inspect(const char *path, struct file_status *status)
{
    HANDLE file = CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return last_failure();
    const char *failure = inspect_handle(file, status);
    CloseHandle(file);
    return failure;
}

const char *platform_inspect_open(int descriptor, struct file_status *status)
{
    return inspect_handle((HANDLE)_get_osfhandle(descriptor), status);
}

char *platform_full_path(const char *path)
{
    return _fullpath(NULL, path, 0);
}

bool platform_is_link(const char *path)
{
    DWORD attributes = GetFileAttributesA(path);
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_REPARSE_POINT);
}

/* rename() refuses to replace a file. */
const char *platform_rename(const char *from, const char *to)
{
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) ? NULL : last_failure();
}

bool platform_rename_to_new(const char *from, const char *to)
{
    return MoveFileExA(from, to, 0);
}

#endif
