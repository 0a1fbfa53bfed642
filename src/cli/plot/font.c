#include "cli/plot/font.h"

#include <fontconfig/fontconfig.h>
#include <ft2build.h>
#include FT_FREETYPE_H
#include <math.h>
#include <stdlib.h>

#include "cli/status.h"

enum { FREETYPE_PIXEL = 64 };

struct font {
    FT_Library library;
    FcConfig *config;
    FcFontSet *choices; /* the best first */
    FT_Face *faces;     /* one for each choice, opened when first needed */
};

static FcFontSet *sans_serif_fonts(FcConfig *config)
{
    FcPattern *wanted = must_have(FcNameParse((const FcChar8 *)"sans-serif:scalable=true"));
    FcConfigSubstitute(config, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result;
    FcFontSet *choices = FcFontSort(config, wanted, FcTrue, NULL, &result);
    FcPatternDestroy(wanted);
    return choices;
}

font *font_open(void)
{
    font *letters = must_have(calloc(1, sizeof *letters));
    letters->config = FcInitLoadConfigAndFonts();
    letters->choices = letters->config ? sans_serif_fonts(letters->config) : NULL;
    if (!letters->choices || letters->choices->nfont == 0 || FT_Init_FreeType(&letters->library)) {
        font_close(letters);
        return NULL;
    }
    letters->faces = must_have(calloc((size_t)letters->choices->nfont, sizeof(FT_Face)));
    return letters;
}

void font_close(font *letters)
{
    if (!letters)
        return;
    FT_Done_FreeType(letters->library);
    if (letters->choices)
        FcFontSetDestroy(letters->choices);
    if (letters->config)
        FcConfigDestroy(letters->config);
    FcFini();
    free(letters->faces);
    free(letters);
}

/* If no font has the character, the first one draws its empty box. */
static int choice_for(const font *letters, int32_t code_point)
{
    for (int i = 0; i < letters->choices->nfont; i++) {
        FcCharSet *has = NULL;
        if (FcPatternGetCharSet(letters->choices->fonts[i], FC_CHARSET, 0, &has) == FcResultMatch &&
            FcCharSetHasChar(has, (FcChar32)code_point))
            return i;
    }
    return 0;
}

static FT_Face face_of(font *letters, int choice)
{
    const FcPattern *about = letters->choices->fonts[choice];
    FcChar8 *path = NULL;
    int index = 0;
    FcPatternGetInteger(about, FC_INDEX, 0, &index);
    if (!letters->faces[choice] && FcPatternGetString(about, FC_FILE, 0, &path) == FcResultMatch)
        FT_New_Face(letters->library, (const char *)path, index, &letters->faces[choice]);
    return letters->faces[choice];
}

glyph font_glyph(font *letters, int32_t code_point, double size)
{
    FT_Face face = face_of(letters, choice_for(letters, code_point));
    if (!face || FT_Set_Pixel_Sizes(face, 0, (FT_UInt)lround(size)) ||
        FT_Load_Char(face, (FT_ULong)code_point, FT_LOAD_RENDER | FT_LOAD_NO_BITMAP) ||
        face->glyph->bitmap.pixel_mode != FT_PIXEL_MODE_GRAY)
        return (glyph){0};

    const FT_GlyphSlotRec *drawn = face->glyph;
    return (glyph){.coverage = drawn->bitmap.buffer,
                   .width = (int)drawn->bitmap.width,
                   .height = (int)drawn->bitmap.rows,
                   .pitch = drawn->bitmap.pitch,
                   .left = drawn->bitmap_left,
                   .top = drawn->bitmap_top,
                   .advance = (int)(drawn->advance.x / FREETYPE_PIXEL)};
}
