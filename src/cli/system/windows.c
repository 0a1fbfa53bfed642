/* Windows 10 and later. Names and typed text pass through the wide API, so that the ANSI code page
 * never matters. Lines are edited by the console itself, which knows the input methods. */
#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#include "cli/language.h"
#include "cli/system/system.h"
#include "trigex/host.h"

/* ---- UTF-16 ---- */

/* Both take a length of -1 for text that ends at a NUL, and give a new, NUL-terminated string. */
static wchar_t *to_wide(const char *text, int length, int *wide_length)
{
    int count = MultiByteToWideChar(CP_UTF8, 0, text, length, NULL, 0);
    wchar_t *wide = must_have(calloc((size_t)count + 1, sizeof *wide));
    MultiByteToWideChar(CP_UTF8, 0, text, length, wide, count);
    if (wide_length)
        *wide_length = count;
    return wide;
}

static char *to_utf8(const wchar_t *wide, int length, int *utf8_length)
{
    int count = WideCharToMultiByte(CP_UTF8, 0, wide, length, NULL, 0, NULL, NULL);
    char *text = must_have(calloc((size_t)count + 1, 1));
    WideCharToMultiByte(CP_UTF8, 0, wide, length, text, count, NULL, NULL);
    if (utf8_length)
        *utf8_length = count;
    return text;
}

static HANDLE handle_of(FILE *stream)
{
    return (HANDLE)_get_osfhandle(_fileno(stream));
}

static HANDLE open_handle(const char *path, DWORD access, DWORD disposition, DWORD flags)
{
    wchar_t *name = to_wide(path, -1, NULL);
    DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    HANDLE file = CreateFileW(name, access, sharing, NULL, disposition, flags, NULL);
    DWORD cause = GetLastError();
    free(name);
    SetLastError(cause);
    return file;
}

static int last_errno(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_BAD_NETPATH:
        return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
        return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
        return EBUSY;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    default:
        return EIO;
    }
}

/* ---- Memory ---- */

char *strndup(const char *text, size_t length)
{
    length = strnlen(text, length);
    char *copy = calloc(length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

/* ---- Writing to the console ----
 *
 * A console shows any text rightly only if it gets UTF-16, and the C library gives it bytes. So the
 * linker sends each call of an output function to its __wrap_ here, and the __real_ one is left
 * with files and pipes. */

/* The console belongs to the shell, and is given back as it was. */
static struct {
    bool has_stdout, has_stderr, has_escapes;
    HANDLE screen;
    DWORD mode;
    char begun[4]; /* a character whose last byte is yet to be written */
    size_t begun_length;
} console;

static void take_console(void)
{
    console.has_stdout = is_terminal(stdout);
    console.has_stderr = is_terminal(stderr);
    console.screen = handle_of(console.has_stdout ? stdout : stderr);
    DWORD escapes = ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING;
    console.has_escapes = GetConsoleMode(console.screen, &console.mode) &&
                          SetConsoleMode(console.screen, console.mode | escapes);
}

static void give_back_console(void)
{
    if (console.has_escapes)
        SetConsoleMode(console.screen, console.mode);
}

static bool is_console(FILE *stream)
{
    return stream == stdout ? console.has_stdout : stream == stderr && console.has_stderr;
}

/* How many bytes at the end are the start of a longer character. */
static size_t unfinished_length(const char *text, size_t length)
{
    for (size_t count = 1; count <= min(length, 3); count++) {
        unsigned char byte = (unsigned char)text[length - count];
        if (byte >= 0xC0)
            return count < (byte >= 0xF0 ? 4U : byte >= 0xE0 ? 3U : 2U) ? count : 0;
    }
    return 0;
}

static void write_to_console(const char *bytes, size_t length)
{
    char *text = must_have(malloc(sizeof console.begun + length));
    memcpy(text, console.begun, console.begun_length);
    memcpy(text + console.begun_length, bytes, length);
    length += console.begun_length;
    console.begun_length = unfinished_length(text, length);
    length -= console.begun_length;
    memcpy(console.begun, text + length, console.begun_length);

    int count = 0;
    wchar_t *wide = to_wide(text, (int)length, &count);
    WriteConsoleW(console.screen, wide, (DWORD)count, &(DWORD){0}, NULL);
    free(wide);
    free(text);
}

size_t __real_fwrite(const void *items, size_t size, size_t count, FILE *stream);
int __real_fputc(int byte, FILE *stream);
int __real___mingw_vfprintf(FILE *stream, const char *format, va_list values);

size_t __wrap_fwrite(const void *items, size_t size, size_t count, FILE *stream)
{
    if (!is_console(stream))
        return __real_fwrite(items, size, count, stream);
    write_to_console(items, size * count);
    return count;
}

int __wrap_fputc(int byte, FILE *stream)
{
    if (!is_console(stream))
        return __real_fputc(byte, stream);
    write_to_console(&(char){(char)byte}, 1);
    return (unsigned char)byte;
}

int __wrap_putc(int byte, FILE *stream)
{
    return __wrap_fputc(byte, stream);
}

int __wrap_putchar(int byte)
{
    return __wrap_fputc(byte, stdout);
}

int __wrap_fputs(const char *text, FILE *stream)
{
    return __wrap_fwrite(text, 1, strlen(text), stream) == strlen(text) ? 0 : EOF;
}

int __wrap_puts(const char *text)
{
    return __wrap_fputs(text, stdout) == EOF ? EOF : __wrap_fputc('\n', stdout);
}

/* MinGW's printf calls fputc() for each byte, which is slow where there is no buffer. */
int __wrap___mingw_vfprintf(FILE *stream, const char *format, va_list values)
{
    if (stream != stderr && !is_console(stream))
        return __real___mingw_vfprintf(stream, format, values);
    char *text = format_list(format, values);
    int length = __wrap_fputs(text, stream) == EOF ? -1 : (int)strlen(text);
    free(text);
    return length;
}

int __wrap___mingw_vprintf(const char *format, va_list values)
{
    return __wrap___mingw_vfprintf(stdout, format, values);
}

/* ---- The process ---- */

static atomic_bool catches_interrupts, interrupted;

/* Held for as long as a temporary file exists. */
static SRWLOCK saving = SRWLOCK_INIT;

/* It runs on a thread of its own. After FALSE the system ends the process. */
static BOOL WINAPI on_console_event(DWORD event)
{
    if (event == CTRL_C_EVENT && catches_interrupts) {
        interrupted = true;
        return TRUE;
    }
    AcquireSRWLockExclusive(&saving);
    give_back_console();
    return FALSE;
}

/* The manual's single quotes, typed into cmd, would change an expression without any error. PROMPT
 * is cmd's own variable. */
static void warn_of_single_quotes(void)
{
    bool is_quoted = false;
    for (const wchar_t *at = GetCommandLineW(); *at; at++) {
        is_quoted ^= *at == '"';
        if (!is_quoted && at[0] == ' ' && at[1] == '\'' && getenv("PROMPT")) {
            fputs(_("trigex: in cmd, single quotes are part of the text; use double quotes\n"),
                  stderr);
            return;
        }
    }
}

/* The C library's own splitting of the command line, without its wildcards, which would take the
 * * of a formula for one. */
int __wgetmainargs(int *argc, wchar_t ***argv, wchar_t ***environment, int expands, int *new_mode);

int system_main(int argc, char **argv, int (*run)(int argc, char **argv))
{
    wchar_t **words = NULL, **environment = NULL;
    __wgetmainargs(&argc, &words, &environment, false, &(int){0});
    argv = must_have(calloc((size_t)argc + 1, sizeof *argv));
    for (int i = 0; i < argc; i++)
        argv[i] = to_utf8(words[i], -1, NULL);

    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    setvbuf(stderr, NULL, _IONBF, 0);
    take_console();
    atexit(give_back_console);
    SetConsoleCtrlHandler(on_console_event, TRUE);
    warn_of_single_quotes();
    return run(argc, argv);
}

static tx_answer convert_chinese(void *user, const char *text, size_t length,
                                 tx_conversion conversion, tx_reply *reply)
{
    (void)user;
    if (length == 0)
        return TX_FOUND;
    int count = 0, size = 0;
    wchar_t *given = to_wide(text, (int)length, &count);
    wchar_t *mapped = must_have(calloc((size_t)count, sizeof *mapped));
    DWORD how =
        conversion == TX_TO_SIMPLIFIED ? LCMAP_SIMPLIFIED_CHINESE : LCMAP_TRADITIONAL_CHINESE;
    count = LCMapStringEx(L"zh-CN", how, given, count, mapped, count, NULL, NULL, 0);
    char *converted = to_utf8(mapped, count, &size);
    tx_reply_text(reply, converted, (size_t)size);
    free(converted);
    free(mapped);
    free(given);
    return count > 0 ? TX_FOUND : TX_NOT_FOUND;
}

const tx_config *system_config(void)
{
    static const tx_services services = {.size = sizeof services,
                                         .convert_chinese = convert_chinese};
    static const tx_config config = {.size = sizeof config, .services = &services};
    return &config;
}

/* Windows knows code pages by number alone. Returns 0 for an unknown name. */
static UINT code_page_named(const char *name)
{
    /* A name that ends in a number adds it: windows-1252, iso-8859-15. */
    static const struct {
        const char *start;
        UINT number;
    } pages[] = {
        {"gb2312", 936},   {"gbk", 936},        {"gb18030", 54936},   {"big5", 950},
        {"euc-kr", 949},   {"euc-jp", 20932},   {"shift_jis", 932},   {"ks_c_5601-1987", 949},
        {"koi8-r", 20866}, {"us-ascii", 20127}, {"ascii", 20127},     {"latin1", 28591},
        {"windows-", 0},   {"cp", 0},           {"iso-8859-", 28590},
    };
    for (size_t i = 0; i < TX_COUNT(pages); i++) {
        size_t length = strlen(pages[i].start);
        if (_strnicmp(name, pages[i].start, length) != 0)
            continue;
        char *end = NULL;
        UINT number = pages[i].number + (UINT)strtoul(name + length, &end, 10);
        return *end == '\0' && IsValidCodePage(number) ? number : 0;
    }
    return 0;
}

/* Converts the first character, or makes one invalid byte 0xFF. Returns the bytes that it took. */
static size_t convert_character(UINT page, const char *bytes, size_t length, char **to)
{
    for (int taken = 1; taken <= 4 && (size_t)taken <= length; taken++) {
        wchar_t wide[2];
        int count = MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, bytes, taken, wide, 2);
        if (count > 0) {
            *to += WideCharToMultiByte(CP_UTF8, 0, wide, count, *to, 3 * taken, NULL, NULL);
            return (size_t)taken;
        }
    }
    *(*to)++ = '\xFF';
    return 1;
}

size_t system_code_page(void *user, const char *name, const char *bytes, size_t length, char *utf8)
{
    (void)user;
    UINT page = code_page_named(name);
    if (!page)
        return SIZE_MAX;
    char *to = utf8;
    for (size_t at = 0; at < length;)
        at += convert_character(page, bytes + at, length - at, &to);
    return (size_t)(to - utf8);
}

const char *system_language(void)
{
    static char language[LOCALE_NAME_MAX_LENGTH];
    GetLocaleInfoA(GetUserDefaultUILanguage(), LOCALE_SNAME, language, sizeof language);
    return language;
}

double monotonic_seconds(void)
{
    LARGE_INTEGER now, frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    return (double)now.QuadPart / (double)frequency.QuadPart;
}

void catch_interrupts(void)
{
    catches_interrupts = true;
}

bool was_interrupted(void)
{
    return interrupted;
}

/* Windows has no signal for them. */
void outlive_closed_pipes(void)
{
}

/* ---- Files ---- */

FILE *open_file(const char *path)
{
    HANDLE file = open_handle(path, GENERIC_READ, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL);
    if (file != INVALID_HANDLE_VALUE)
        return must_have(_fdopen(_open_osfhandle((intptr_t)file, _O_RDONLY | _O_BINARY), "rb"));
    int cause = last_errno();
    file_facts facts;
    errno = facts_of_path(path, &facts) && facts.is_folder ? EISDIR : cause;
    return NULL;
}

enum { CTRL_D = 4, CTRL_Z = 26, LONGEST_LINE = 32 * 1024 };

/* A console gives Chinese only as UTF-16, of which a unit makes at most three bytes. */
static ptrdiff_t read_typed(FILE *stream, char *bytes, size_t size)
{
    wchar_t typed[LONGEST_LINE];
    DWORD count = (DWORD)min(size / 3, TX_COUNT(typed));
    if (!ReadConsoleW(handle_of(stream), typed, count, &count, NULL) || !count || *typed == CTRL_Z)
        return 0;
    return WideCharToMultiByte(CP_UTF8, 0, typed, (int)count, bytes, 3 * (int)count, NULL, NULL);
}

ptrdiff_t read_some(FILE *stream, void *bytes, size_t size)
{
    if (is_terminal(stream))
        return read_typed(stream, bytes, size);
    return _read(_fileno(stream), bytes, (unsigned)min(size, INT_MAX));
}

/* Windows cannot wait on an anonymous pipe, so this looks into it every so often. */
bool stays_quiet(FILE *stream, int milliseconds)
{
    enum { STEP_MS = 5 };
    if (is_terminal(stream))
        return true;
    for (DWORD available; milliseconds > 0; milliseconds -= STEP_MS) {
        if (!PeekNamedPipe(handle_of(stream), NULL, 0, NULL, &available, NULL) || available > 0)
            return false;
        Sleep(STEP_MS);
    }
    return true;
}

static uint64_t joined(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

static bool facts_of_handle(HANDLE file, file_facts *facts)
{
    BY_HANDLE_FILE_INFORMATION about;
    *facts = (file_facts){0};
    if (GetFileType(file) != FILE_TYPE_DISK)
        return true;
    if (!GetFileInformationByHandle(file, &about))
        return false;
    FILETIME written = about.ftLastWriteTime;
    facts->is_folder = about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    facts->is_regular = !facts->is_folder;
    facts->size = joined(about.nFileSizeHigh, about.nFileSizeLow);
    facts->modified = (double)joined(written.dwHighDateTime, written.dwLowDateTime) / 1e7;
    facts->device = about.dwVolumeSerialNumber;
    facts->serial = joined(about.nFileIndexHigh, about.nFileIndexLow);
    return true;
}

/* The flag lets a folder be opened. */
bool facts_of_path(const char *path, file_facts *facts)
{
    HANDLE file =
        open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    bool is_known = facts_of_handle(file, facts);
    CloseHandle(file);
    return is_known;
}

bool facts_of_stream(FILE *stream, file_facts *facts)
{
    return facts_of_handle(handle_of(stream), facts);
}

/* This and the next two return 0 or an errno. */
static int write_and_close(HANDLE file, const char *bytes, size_t length)
{
    DWORD count = 0;
    while (length > 0 && WriteFile(file, bytes, (DWORD)min(length, INT_MAX), &count, NULL)) {
        bytes += count;
        length -= count;
    }
    bool written = length == 0 && (GetFileType(file) != FILE_TYPE_DISK || FlushFileBuffers(file));
    int cause = written ? 0 : last_errno();
    CloseHandle(file);
    return cause;
}

static int write_beside(const char *path, const void *bytes, size_t length)
{
    char *temporary = format_text("%s.%lu.tmp", path, GetCurrentProcessId());
    wchar_t *from = to_wide(temporary, -1, NULL), *to = to_wide(path, -1, NULL);
    AcquireSRWLockExclusive(&saving);

    HANDLE file = open_handle(temporary, GENERIC_WRITE, CREATE_NEW, FILE_ATTRIBUTE_NORMAL);
    int cause = file == INVALID_HANDLE_VALUE ? last_errno() : 0;
    if (!cause) {
        cause = write_and_close(file, bytes, length);
        if (!cause && !MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
            cause = last_errno();
        if (cause)
            DeleteFileW(from);
    }
    ReleaseSRWLockExclusive(&saving);
    free(to);
    free(from);
    free(temporary);
    return cause;
}

int replace_bytes(const char *path, const void *bytes, size_t length)
{
    HANDLE old = open_handle(path, GENERIC_WRITE, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL);
    if (old == INVALID_HANDLE_VALUE)
        return last_errno() == ENOENT ? write_beside(path, bytes, length) : last_errno();
    if (GetFileType(old) != FILE_TYPE_DISK)
        return write_and_close(old, bytes, length);

    /* Some drivers, such as those of RAM disks, cannot say where a link leads. */
    wchar_t final[LONGEST_LINE];
    DWORD count = GetFinalPathNameByHandleW(old, final, TX_COUNT(final), FILE_NAME_NORMALIZED);
    CloseHandle(old);
    char *target = count > 0 && count < TX_COUNT(final) ? to_utf8(final, -1, NULL) : NULL;
    int cause = write_beside(target ? target : path, bytes, length);
    free(target);
    return cause;
}

static int compare_paths(const void *a, const void *b)
{
    return _stricmp(*(char *const *)a, *(char *const *)b);
}

/* Adds the matches of a pattern that has wildcards only in its last part, in order. */
static void add_matches(text_list *list, const char *pattern, const char *after_folder)
{
    int folder = (int)folder_length(pattern);
    wchar_t *wide = to_wide(pattern, -1, NULL);
    WIN32_FIND_DATAW found;
    HANDLE search = FindFirstFileW(wide, &found);
    free(wide);
    if (search == INVALID_HANDLE_VALUE)
        return;

    size_t first = list->count;
    do {
        char *name = to_utf8(found.cFileName, -1, NULL);
        bool is_folder = found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
        char *path = format_text("%.*s%s%s", folder, pattern, name, is_folder ? after_folder : "");
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            text_list_add(list, path);
        free(path);
        free(name);
    } while (FindNextFileW(search, &found));
    FindClose(search);
    if (list->count > first)
        qsort(list->items + first, list->count - first, sizeof *list->items, compare_paths);
}

void add_paths_starting(text_list *list, const char *start)
{
    char *pattern = format_text("%s*", start);
    add_matches(list, pattern, "/");
    free(pattern);
}

/* Each call resolves the first part that has a wildcard. */
static void expand_wildcards(text_list *list, const char *pattern)
{
    size_t end = strcspn(pattern, "*?");
    file_facts facts;
    if (!pattern[end]) {
        if (facts_of_path(pattern, &facts))
            text_list_add(list, pattern);
        return;
    }
    end += strcspn(pattern + end, "/\\");
    char *start = must_have(strndup(pattern, end));
    text_list matches = {0};
    add_matches(&matches, start, "");
    for (size_t i = 0; i < matches.count; i++) {
        char *rest = format_text("%s%s", matches.items[i], pattern + end);
        if (strcspn(rest, "*?") >= strlen(matches.items[i]))
            expand_wildcards(list, rest);
        free(rest);
    }
    text_list_free(&matches);
    free(start);
}

void add_operand_paths(text_list *list, const char *operand)
{
    size_t before = list->count;
    if (strpbrk(operand, "*?"))
        expand_wildcards(list, operand);
    if (list->count == before)
        text_list_add(list, operand);
}

char *environment_text(const char *name)
{
    wchar_t *wide_name = to_wide(name, -1, NULL);
    const wchar_t *value = _wgetenv(wide_name);
    free(wide_name);
    return value && *value ? to_utf8(value, -1, NULL) : NULL;
}

char *whole_path(const char *path)
{
    wchar_t *wide = to_wide(path, -1, NULL), *whole = _wfullpath(NULL, wide, 0);
    char *text = whole ? to_utf8(whole, -1, NULL) : NULL;
    for (char *slash = text; slash && (slash = strchr(slash, '\\'));)
        *slash = '/';
    free(whole);
    free(wide);
    return text;
}

char *home_folder(void)
{
    return environment_text("USERPROFILE");
}

char *act_log_folder(void)
{
    char *data = environment_text("APPDATA");
    char *folder = data ? format_text("%s\\Advanced Combat Tracker\\FFXIVLogs", data) : NULL;
    free(data);
    return folder;
}

/* ---- The terminal ---- */

/* _isatty() would also say so of NUL. */
bool is_terminal(FILE *stream)
{
    DWORD mode = 0;
    return _isatty(_fileno(stream)) && GetConsoleMode(handle_of(stream), &mode);
}

terminal_size terminal_size_of(FILE *stream)
{
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!GetConsoleScreenBufferInfo(handle_of(stream), &screen))
        return (terminal_size){80, 24};
    SMALL_RECT window = screen.srWindow;
    return (terminal_size){(size_t)(window.Right - window.Left + 1),
                           (size_t)(window.Bottom - window.Top + 1)};
}

bool has_colour(FILE *stream)
{
    return console.has_escapes && is_console(stream) && !is_colour_refused();
}

bool has_true_colour(void)
{
    return console.has_escapes;
}

/* ---- Editing a line ---- */

static struct {
    FILE *screen;
    tab_handler *on_tab;
    void *user;
    DWORD keyboard_mode; /* to give back */
} editor;

void line_editor_open(FILE *screen, tab_handler *on_tab, void *user)
{
    editor.screen = screen;
    editor.on_tab = on_tab;
    editor.user = user;
    GetConsoleMode(handle_of(stdin), &editor.keyboard_mode);
    DWORD editing = ENABLE_LINE_INPUT | ENABLE_ECHO_INPUT | ENABLE_PROCESSED_INPUT;
    SetConsoleMode(handle_of(stdin), editor.keyboard_mode | editing);
}

void line_editor_close(void)
{
    SetConsoleMode(handle_of(stdin), editor.keyboard_mode);
}

/* Lets the user go on from the text, which is on the screen already, and replaces it by what stands
 * before the key that ended the editing. Returns that key, or 0 after Ctrl-C. As in cmd, whatever
 * stood after a Tab is dropped. */
static wchar_t edit(char **text)
{
    wchar_t typed[LONGEST_LINE];
    CONSOLE_READCONSOLE_CONTROL control = {sizeof control, 0, 1 << '\t' | 1 << CTRL_D, 0};
    control.nInitialChars =
        (ULONG)MultiByteToWideChar(CP_UTF8, 0, *text, (int)strlen(*text), typed, LONGEST_LINE - 3);
    DWORD count = 0;
    SetLastError(ERROR_SUCCESS);
    bool is_read = ReadConsoleW(handle_of(stdin), typed, LONGEST_LINE - 1, &count, &control);
    if (!is_read || count == 0)
        return is_read || GetLastError() == ERROR_OPERATION_ABORTED ? 0 : CTRL_Z;

    typed[count] = L'\0';
    size_t length = wcscspn(typed, (wchar_t[]){'\r', '\n', '\t', CTRL_D, CTRL_Z, 0});
    free(*text);
    *text = to_utf8(typed, (int)length, NULL);
    return typed[length] ? typed[length] : L'\r';
}

static void erase_to_end_of_screen(FILE *screen)
{
    CONSOLE_SCREEN_BUFFER_INFO about;
    DWORD erased = 0;
    if (GetConsoleScreenBufferInfo(handle_of(screen), &about)) {
        int rows = about.srWindow.Bottom - about.dwCursorPosition.Y + 1;
        DWORD cells = (DWORD)(rows * about.dwSize.X - about.dwCursorPosition.X);
        FillConsoleOutputCharacterW(handle_of(screen), L' ', cells, about.dwCursorPosition,
                                    &erased);
    }
}

/* What only adds to the line is typed on; after any other change it is shown anew. */
static void complete_line(const char *prompt, char **text)
{
    tab_answer answer = editor.on_tab(editor.user, *text);
    if (!answer.replacement) {
        fprintf(editor.screen, "%s%s", answer.has_listed ? prompt : "\a",
                answer.has_listed ? *text : "");
        return;
    }
    size_t length = strlen(*text);
    char *whole = format_text("%.*s%s", (int)(length - answer.replaced), *text, answer.replacement);
    if (strncmp(whole, *text, length) == 0)
        fputs(whole + length, editor.screen);
    else
        fprintf(editor.screen, "\n%s%s", prompt, whole);
    free(answer.replacement);
    free(*text);
    *text = whole;
}

line_outcome line_editor_read(const char *prompt, char **line)
{
    char *text = must_have(strdup(""));
    wchar_t key = 0;
    fputs(prompt, editor.screen);
    while ((key = edit(&text)) == '\t' || (key == CTRL_D && *text)) {
        erase_to_end_of_screen(editor.screen);
        if (key == '\t')
            complete_line(prompt, &text);
    }
    interrupted = false;

    if (key == '\r' || key == '\n') {
        *line = text;
        return LINE_ENTERED;
    }
    bool is_over = key != 0 && !*text;
    free(text);
    if (key != CTRL_Z) /* which Enter has followed */
        fputs(key ? "\n" : "^C\n", editor.screen);
    return is_over ? LINE_END_OF_INPUT : LINE_DROPPED;
}

/* The console keeps the lines itself, for as long as its window is open. */
char *line_editor_remember(const char *entry)
{
    (void)entry;
    return NULL;
}
