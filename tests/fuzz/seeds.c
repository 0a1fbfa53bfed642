/* Writes each target's first inputs and its dictionary, from the cases, the examples and the
 * library's tables: `seeds FOLDER CASES.jsonl...` fills FOLDER/TARGET/ and FOLDER/TARGET.dict. */
#include <ctype.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "support/generate.h"
#include "trigex/pack.h"

/* The cases are many and much alike, and a run starts by trying every seed. */
enum { CASES_PER_SEED = 8, PATH_SIZE = 1024 };

static const char *folder;

static FILE *opened(const char *path, const char *mode)
{
    FILE *file = fopen(path, mode);
    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    return file;
}

static FILE *new_seed(const char *target)
{
    static unsigned count;
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s", folder, target);
    mkdir(path, 0777);
    snprintf(path, sizeof path, "%s/%s/%05u", folder, target, count++);
    return opened(path, "wb");
}

static void add_word(const char *target, const char *word, size_t length)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s.dict", folder, target);
    FILE *file = opened(path, "a");
    fputc('"', file);
    for (size_t i = 0; i < length; i++)
        fprintf(file, isalnum((unsigned char)word[i]) ? "%c" : "\\x%02X", (unsigned char)word[i]);
    fputs("\"\n", file);
    fclose(file);
}

static void add_words(const char *target, const char *words)
{
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        add_word(target, words, length);
    }
}

/* The captures a to f, where a case has them, become the sample's values. */
static void add_sample(tx_mode mode, const char *source, const json_t *captures)
{
    const char *const targets[] = {mode == TX_FORMULA ? "formula" : "template", "differential",
                                   "convert"};
    for (size_t i = 0; i < sizeof targets / sizeof *targets; i++) {
        FILE *file = new_seed(targets[i]);
        fputs(source, file);
        for (int value = 0; captures && value < SAMPLE_VALUES; value++) {
            const char name[] = {(char)('a' + value), '\0'};
            const char *text = json_string_value(json_object_get(captures, name));
            fprintf(file, "%c%s", SAMPLE_SEPARATOR, text ? text : "1");
        }
        fclose(file);
    }
}

static void add_callbacks(const tx_part *part)
{
    for (; part; part = part->next) {
        const char *name = NULL, *text = NULL;
        const tx_attribute *attribute;
        for (size_t i = 0; (attribute = tx_part_attribute(part, i)); i++) {
            name = strcmp(attribute->name, "NamedCallbackName") == 0 ? attribute->value : name;
            text = strcmp(attribute->name, "NamedCallbackParam") == 0 ? attribute->value : text;
        }
        if (name && text) {
            FILE *file = new_seed("drawing");
            fprintf(file, "%s\n%s", name, text);
            fclose(file);
        }
        add_callbacks(part->first_child);
    }
}

static void add_drawings(const char *xml)
{
    tx_engine *engine = tx_engine_new(NULL);
    tx_pack *pack = tx_pack_read(engine, xml, TX_STRLEN, NULL, NULL, NULL);
    add_callbacks(pack ? tx_pack_root(pack) : NULL);
    tx_pack_free(pack);
    tx_engine_free(engine);
}

static void add_case(const json_t *row)
{
    const char *source = json_string_value(json_object_get(row, "expr"));
    const char *mode = json_string_value(json_object_get(row, "mode"));
    const json_t *state = json_object_get(row, "state");
    if (source && mode)
        add_sample(strcmp(mode, "text") == 0 ? TX_TEMPLATE : TX_FORMULA, source,
                   json_object_get(state, "captures"));
    if (json_object_get(row, "pack")) {
        add_drawings(json_string_value(json_object_get(row, "pack")));
        FILE *file = new_seed("simulation");
        const json_t *log = json_object_get(row, "log");
        fputs(json_string_value(json_object_get(row, "pack")), file);
        for (size_t i = 0; i < json_array_size(log); i++)
            fprintf(file, "%s\n", json_string_value(json_array_get(log, i)));
        fclose(file);
    }
    if (state) {
        FILE *file = new_seed("state");
        json_dumpf(state, file, JSON_COMPACT);
        fclose(file);
    }
}

static void add_cases(const char *path)
{
    FILE *file = opened(path, "rb");
    json_t *row;
    for (size_t i = 0; (row = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL)); i++) {
        if (i % CASES_PER_SEED == 0 || json_object_get(row, "pack"))
            add_case(row);
        json_decref(row);
    }
    fclose(file);
}

static void add_language(void)
{
    static const char *const targets[] = {"formula", "template", "differential",
                                          "convert", "pack",     "simulation"};
    static const char syntax[] =
        "${ ${a} ${b} ${v:a} ${n: ${f: ${l:mine ${d:mine ${t:mine $2 ¤{ ⏎ ｛ ｝ __LB__ __FLB__ "
        "%% // ?? == != ≠ ≥ ≤ ≈ !≈ && || ^^ << >> ⊕ √ ° （ ） ， − × ÷ 0x 1e308 -0 last .x .θ twice( "
        "2147483647 -2147483648 9223372036854775807 😀 北 (?<n> (?i) \\p{L} System.Int32 \x1F";
    for (size_t i = 0; i < sizeof targets / sizeof *targets; i++)
        add_words(targets[i], syntax);
    for (tx_topic_kind kind = TX_TOPIC_FUNCTION; kind <= TX_TOPIC_SPECIAL_NAME; kind++) {
        const tx_topic *topic;
        for (size_t index = 0; (topic = tx_topic_at(kind, index)); index++) {
            add_sample(kind <= TX_TOPIC_CONSTANT ? TX_FORMULA : TX_TEMPLATE, topic->example, NULL);
            for (size_t i = 0; i < sizeof targets / sizeof *targets; i++)
                add_words(targets[i], topic->names);
        }
    }
}

/* Names that the readers compare their input with, libFuzzer finds by itself. */
static void add_file_formats(void)
{
    add_words("state", "\"names\": \"party\": null true false [] {} \\u0000 \\ud800 1e308 -0.0 "
                       "4294967296 \xEF\xBB\xBF");
    for (int property = 0; tx_property_name(property); property++) {
        add_words("state", tx_property_name(property));
        add_words("log", tx_property_name(property));
    }
    add_words("pack", "&#10; &amp; &#x2400; <![CDATA[ <!DOCTYPE <!ENTITY ${env: Enabled=\"false\" "
                      "\xEF\xBB\xBF \xFF\xFE");
    add_words("script",
              "new\t ConfigInfo( OptionChk( OptionTxt( OptionCbx( =new\tBijectDictionary<>( "
              ".ShallowCopy() .RemoveKey( RegisterNamedCallback( (\"a\",\"b\") \"a\", "
              "a, hint: null true @\" /* */ // 北");
    add_words("drawing",
              "\n---\n \r\n ⏎ ${1} $1 _d polar minus 10FF0001 0x40000001 10^30 -0 θ: ： \"");
    add_words("test",
              "pack vary set seats wait send fire says holds _me party directions .. drawn( "
              "v: l: pd:a[b] _me.XY ${ ${n: ¤{ ⏎ ＝ ， |10FF0001| 271 02:");
    add_words("maker",
              "Nia Vell 1071ABC7 |1071ABC7| |1072ABCD| |000E| |0038| |Name| ${ $1 ¤ ⏎ \xC2\xA0");
    add_words("log", "|2025-03-01T20:15:07.1230000+01:00| |10FF0001| |40000001| |E0000000| |Add| "
                     "|Change| |Remove| |NaN| |1e39| |FFFFFFFF| \r\n \xEF\xBB\xBF \xFF\xFE");
}

int main(int count, char **arguments)
{
    if (count < 2)
        return EXIT_FAILURE;
    folder = arguments[1];
    add_language();
    add_file_formats();
    for (int i = 2; i < count; i++)
        add_cases(arguments[i]);
    return EXIT_SUCCESS;
}
