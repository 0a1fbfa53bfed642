#include "support/generate.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "support/random.h"

/* In a production, @ and a letter stand for that rule; ` ends an alternative. The first
 * alternative is also the one that ends a recursion. F and T are code, in expand_symbol(). */
/* NOLINTBEGIN(bugprone-suspicious-missing-comma) */
/* clang-format off */
static const char *const rules[128] = {
    /* Formulas: an expression, an atom, a vector, operators. */
    ['e'] = "@a`@a`@e@o@e`@e@o@e`@e @o @e`@a@o@a@o@a`(@e)`(@e@o@e)`@u@e`@e ? @e : @e`@F`@F`@F`"
            "@a@q@a`@u@a@q@u@a`@a@o@a@q@a`(@a@q@a)`@a+@a-@a+@a-@a+@a`@a - @a*@a + @a/@a - @a`"
            "@w.x`@w.θ`@w.r`dot(@w, @w)`d(@w, @w)`@w = @w`@a(@e)`(@e)@a`@a°`@a@a`twice(@e)`"
            "max(@e, @e)`if(@e, @e, @e)`(@a - @a)^2 + (@a - @a)^2`roundvec(@a - @a, @a - @a, @i)`@z",
    ['a'] = "@h`@h`@h`@h`@n`@n`@b`@b`@k",
    ['w'] = "p`vec(@e, @e)`vec(@h)`polar(@a, @a)`(@w + @w)`(@w - @w)`(@w * @a)`(-@w)`(@a ? @w : @w)",
    ['o'] = "+`+`-`-`-`*`*`/`/`^`%`%%`//`<<`>>`??`>`≥`>=`<`≤`<=`==`=`≠`!=`≈`!≈`&`⊕`|`&&`^^`||",
    ['q'] = "^`^`%%`//`==`==`??`??`%`/`-",
    ['u'] = "-`-`-`+`--`!`~`√`-!`!-",
    ['b'] = "x`y`x`y`p.x`p.y",
    ['k'] = "π`e`pi2`0x1F`0b101`1e3`2.5e-1`δ`2π`1.0`01`.5`5.",
    ['i'] = "1`2`3`4`0`-1`-4`8",
    ['n'] = "@i`@i`@i`10`100`0.5`2.25`103.57`7`360",
    ['z'] = "@h == @s`@s == @h`(@h ?? @n)`(== @h)`(@h ==)`(?? @h)`(@s ?? @h)`-@h == -@h`hex2dec(@h)`"
            "len(@h@s)`hex2float(@h)`parsedmg(@h)`freq(@h, @a)`d(@h, @h)`max(@h)`max(@h, @a)`in(@h, @h)`"
            "@h(@e)`(@h)`@e @h @e`1/0`sqrt(-@a)`@h.x`@x",

    /* Holes: any one, a simple one, a name. */
    ['h'] = "@p`@p`@p`@p`@p`@p`@p`@p`@p`${n:@e}`@g`@g`@E`${if: @e ? @a : @a}`${?l: @a, @a, @a [@I]}",
    ['g'] = "0x@p`@p@p`1@p`@p0`@p.5`0.@p`@pe2`2e@p`1e-@p`@p @p`-@p`@P",
    ['p'] = "${@v}`${@v}`${@v}`${v:@v}`${v:@v}`${env:@v}`${!v:@v}`${pv:@v}`$2`${2}`${l:mine[@j]}`"
            "${d:mine[@v]}`${t:mine[@j][1]}",
    ['v'] = "a`b`c`d`e`f",
    ['j'] = "1`2`3`4`5`6`-1`last",
    ['I'] = "@j`@j`@p`@e",

    /* Templates: text, a placeholder, an entity, an argument, words. */
    ['t'] = "@p`@P`@P`@P`@P`@s @P`@P@P`@P@x@P`@t @t`¤{@v}`¤@P`$@P`${@t}`@x{@t}",
    ['P'] = "@p`@T`@T`@T`@T`@T`@T`@T`@T`@E`@E`${n:@e}`${n: @w }`${if: @e ? @r : @r}`${if:@r?@r:@r}`"
            "${s:@r}`${v:@r}`${v:@s@p}`${ev:@r}`${@p:@v}`${f:@p:@r}`${l:@p[@I]}`${l:mine.@p}`"
            "${l:mine[@I]}`${d:mine[@r]}`${t:mine[@I][@I]}`${l:mine.join(@r, @S)}`${l:mine.sum(@S)}`"
            "${?l:@r,@r, @r[@I]}`${?l: @r, @r .size}`${?d: @r = @r, @r=@r [@r]}`"
            "${?t: @r, @r | @r, @r [@I][@I]}`${f:pick(@I):@r,@r}`${f:replace(@r, @r):@r}`"
            "${f:ifequal(@r,@r,@r):@r}`${f:slice(@S):@r}`${f:length:@r}`${tdl:mine[@r][@r]}",
    ['E'] = "${_me.@m}`${_tgt.@m}`${_entity[@K].@m}`${_entity[@K].@m}`${_party[@I].@m}`"
            "${_entity[@K].@m, @m}`${_entity[@K]}`${_job[@r].JobID}`${_party[@K].@m}",
    ['K'] = "10FF0002`@p`@p`@p`Dummy`10FF000@p`${_me.TargetID}`X > @a`Name == @p`@m = @a && Type = 1`"
            "Role == @r`HasStatus(@a)`@r",
    ['m'] = "X`Y`XY`Heading`Name`ID`Job`JobID`CurrentHP`@p`DistanceTo(@a, @a)`DistanceTo(@p)`"
            "StatusTimer(@r)`DirTo(@a, @a, @i)",
    ['r'] = "@p`@p`@p`@s`@s`@i`@P` @p `\"@p\"`'@p'`\"@s@x\"`@s@p`@p@s`@p@p`@p @p`@x@p`@p@x`",
    ['S'] = "1:3`@p`@p:@p`\"@p, @j\"`::@p`:",
    ['s'] = "in`out`a`b`MT`北`7CD2`Dummy`size`X`Name`toupper`v`mine`order`last`max`e`pi`A4`é😀`PLD",
    ['x'] = ",`, `:`?`(`)`[`]`.`=`|`\"`'`\\`\\n`\n`\r\n`⏎`\t` `$`{`}`¤`｛`｝`＄`__LB__`__RP__`__FLB__`"
            "_`__`!`-`+`*`°`（`，`−`\xC2\xA0`\xE3\x80\x80",

    /* Values: a number as a log has it, and all else. */
    ['N'] = "@n`@n`-@n`-@n`-0`-0.0`0`-3.14159`99.99999`-4.79E-05`1E+20`0.30000000000000004",
    ['V'] = "@s`@s`@s`` `  `@N, @N`@N,@N,@N`@s, @s`@s=@s`10FF0001`40000001`FF`0x1F`1E5`1e`e5`1e999`"
            "1e-400`+@n`--@n` @N `@N @n`@n.`.5`007`@n@o@n`(@N)`@o`@x`@x`@x`@x@s`@s@x`@s@x@s`@N@x`@x@N`"
            "\"@s\"`'@s@x'`@p`@p`${n:@N}`$2`¤{a}`${`@k`@b`-@s`-@k`NaN`Infinity`@N)@o(@N`1?2`"
            "123456789012345678901234567890123`9007199254740993`@s]@x`1:2",
};
/* clang-format on */
/* NOLINTEND(bugprone-suspicious-missing-comma) */

typedef struct generator {
    uint64_t *seed;
    sample *out;
    bool has_holes;

    /* Words that holes took the place of, so that those holes can be given them back. */
    const char *words[SAMPLE_VALUES];
    size_t word_lengths[SAMPLE_VALUES], word_count;
} generator;

static void expand_symbol(generator *g, char symbol, int depth);

static bool one_in(generator *g, size_t n)
{
    return random_below(g->seed, n) == 0;
}

static void put(generator *g, const char *text, size_t length)
{
    if (length > SAMPLE_SIZE - g->out->length)
        return;
    memcpy(g->out->bytes + g->out->length, text, length);
    g->out->length += length;
}

static void expand_rule(generator *g, const char *rule, int depth)
{
    size_t count = 1;
    for (const char *at = rule; *at; at++)
        count += *at == '`';
    for (size_t skip = depth > 0 ? random_below(g->seed, count) : 0; skip > 0; rule++)
        skip -= *rule == '`';
    for (; *rule && *rule != '`'; rule++) {
        if (*rule == '@')
            expand_symbol(g, *++rule, depth - 1);
        else
            put(g, rule, 1);
    }
}

static const char *pick_example(generator *g, tx_topic_kind kind)
{
    size_t count = 1;
    while (tx_topic_at(kind, count))
        count++;
    return tx_topic_at(kind, random_below(g->seed, count))->example;
}

static void put_hole_for(generator *g, const char *word, size_t length)
{
    const char *opening = one_in(g, 2) ? "${" : "${v:";
    put(g, opening, strlen(opening));
    put(g, (char[]){(char)('a' + g->word_count), '}'}, 2);
    g->words[g->word_count] = word;
    g->word_lengths[g->word_count++] = length;
}

/* A row's own example with some words replaced. Thus every row is reached, with arguments that
 * mostly suit it, and so is each row that is added later. */
static void vary_example(generator *g, tx_topic_kind kind, int depth)
{
    for (const char *at = pick_example(g, kind); *at;) {
        size_t length = 0;
        bool is_number = isdigit((unsigned char)*at);
        while (isalnum((unsigned char)at[length]) || (is_number && at[length] == '.'))
            length++;
        bool is_argument = length > 0 && at[length] != '(' && at[length] != ':';
        if (kind == TX_TOPIC_FUNCTION && is_number && one_in(g, 2))
            expand_symbol(g, one_in(g, 4) ? 'e' : 'a', depth - 1);
        else if (g->has_holes && length > 0 && g->word_count < SAMPLE_VALUES &&
                 one_in(g, is_argument ? 4 : 24))
            put_hole_for(g, at, length);
        else if (kind != TX_TOPIC_FUNCTION && is_argument && one_in(g, 8))
            expand_symbol(g, 'r', depth - 1);
        else
            put(g, at, length + !length);
        at += length + !length;
    }
}

static void expand_symbol(generator *g, char symbol, int depth)
{
    static const tx_topic_kind template_kinds[] = {
        TX_TOPIC_PREFIX,          TX_TOPIC_PREFIX,        TX_TOPIC_STRING_FUNCTION,
        TX_TOPIC_STRING_FUNCTION, TX_TOPIC_LIST_METHOD,   TX_TOPIC_DICT_METHOD,
        TX_TOPIC_TABLE_METHOD,    TX_TOPIC_ENTITY_MEMBER, TX_TOPIC_SPECIAL_NAME};
    if (!g->has_holes && strchr("hz", symbol))
        expand_symbol(g, 'b', depth);
    else if (symbol == 'F')
        vary_example(g, TX_TOPIC_FUNCTION, depth);
    else if (symbol == 'T')
        vary_example(g, template_kinds[random_below(g->seed, TX_COUNT(template_kinds))], depth);
    else /* choosing a word or a sign is no recursion, so it goes on at any depth */
        expand_rule(g, rules[(int)symbol], strchr("oqubkinvjsxpN", symbol) ? 1 : depth);
}

void generate_sample(uint64_t *seed, tx_mode mode, sample *out)
{
    generator g = {.seed = seed, .out = out, .has_holes = true};
    out->length = 0;
    expand_symbol(&g, mode == TX_FORMULA ? 'e' : 't', 2 + (int)random_below(seed, 4));

    /* One odd value among ordinary ones is the likeliest to slip through a check of shapes. */
    size_t oddness = random_below(seed, 5);
    for (size_t i = 0; i < SAMPLE_VALUES; i++) {
        put(&g, (char[]){SAMPLE_SEPARATOR}, 1);
        bool is_odd = random_below(seed, 6) < oddness;
        if (i < g.word_count && (!is_odd || one_in(&g, 2)))
            put(&g, g.words[i], g.word_lengths[i]);
        else
            expand_symbol(&g, is_odd ? 'V' : 'N', 2);
    }
}

void generate_plain_formula(uint64_t *seed, sample *out)
{
    generator g = {.seed = seed, .out = out};
    out->length = 0;
    expand_symbol(&g, 'e', 2 + (int)random_below(seed, 4));
}

double generate_number(uint64_t *seed)
{
    static const double odd[] = {-0.0,  1e-9,  -1e-9,  5e-10,  1e-300, 5e-324,   1e15,     -1e19,
                                 1e154, 1e308, -1e308, 0x1p53, NAN,    INFINITY, -INFINITY};
    double whole = (double)random_below(seed, 17) - 8;
    switch (random_below(seed, 16)) {
    case 0:
        return odd[random_below(seed, TX_COUNT(odd))];
    case 1:
        return whole * M_PI_4;
    case 2:
        return whole / 2;
    case 3:
    case 4:
    case 5:
    case 6:
        return whole;
    case 7:
    case 8:
        return random_between(seed, 80, 120);
    case 9:
    case 10:
        return random_between(seed, 0, 1);
    default:
        return random_between(seed, -10, 10);
    }
}
