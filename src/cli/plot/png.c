/* A canvas of pixels. A shape covers a pixel by how far inside its edge the pixel's middle is. */
#include <fontconfig/fontconfig.h>
#include <ft2build.h>
#include FT_FREETYPE_H
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "cli/diagnostic.h"
#include "cli/plot/canvas.h"
#include "cli/save.h"
#include "cli/terminal.h"
#include "trigex/polygon.h"

/* ---- Letters ----
 *
 * Each character comes from the first of the system's sans-serif fonts that has it, so names in any
 * script show if a font for them is installed. */

enum { FREETYPE_PIXEL = 64 };

typedef struct font {
    FT_Library library;
    FcConfig *config;
    FcFontSet *choices; /* the best first */
    FT_Face *faces;     /* one for each choice, opened when first needed; NULL if there is none */
} font;

typedef struct glyph {
    const uint8_t *coverage; /* 0 to 255; it lasts until the next call */
    int width, height, pitch;
    int left, top; /* of the coverage: right of the pen, and above the baseline */
    int advance;
} glyph;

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

static void font_close(font *letters)
{
    FT_Done_FreeType(letters->library);
    if (letters->choices)
        FcFontSetDestroy(letters->choices);
    if (letters->config)
        FcConfigDestroy(letters->config);
    FcFini();
    free(letters->faces);
}

static font font_open(void)
{
    font letters = {.config = FcInitLoadConfigAndFonts()};
    letters.choices = letters.config ? sans_serif_fonts(letters.config) : NULL;
    if (letters.choices && letters.choices->nfont > 0 && FT_Init_FreeType(&letters.library) == 0)
        letters.faces = must_have(calloc((size_t)letters.choices->nfont, sizeof(FT_Face)));
    return letters;
}

/* The index of the best font that has the character. If none has it, the first one is chosen,
 * and draws its empty box. */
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

/* Renders a character. The glyph is empty if that fails. */
static glyph font_glyph(font *letters, int32_t code_point, double size)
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

/* ---- Pixels ---- */

enum { CHANNELS = 3 };

typedef struct raster {
    int width, height;
    uint8_t *pixels;
    font letters;
} raster;

static void blend(raster *image, int x, int y, colour paint, double opacity)
{
    if (x < 0 || y < 0 || x >= image->width || y >= image->height || opacity <= 0)
        return;
    uint8_t *pixel = image->pixels + ((size_t)y * (size_t)image->width + (size_t)x) * CHANNELS;
    for (int i = 0; i < CHANNELS; i++) {
        double target = colour_channel(paint, i);
        pixel[i] = (uint8_t)(opacity >= 1 ? target : pixel[i] + (target - pixel[i]) * opacity);
    }
}

static void png_box(void *self, tx_vec2 corner, tx_vec2 size, colour paint)
{
    int right = (int)lround(corner.x + size.x);
    int bottom = (int)lround(corner.y + size.y);
    for (int y = (int)lround(corner.y); y < bottom; y++)
        for (int x = (int)lround(corner.x); x < right; x++)
            blend(self, x, y, paint, 1);
}

/* Paints the points that are `radius` from a segment, to within the pen's width. */
static void trace(raster *image, tx_vec2 from, tx_vec2 to, double radius, stroke pen)
{
    double reach = radius + pen.width / 2 + 1;
    int right = (int)(fmax(from.x, to.x) + reach);
    int bottom = (int)(fmax(from.y, to.y) + reach);
    for (int y = (int)(fmin(from.y, to.y) - reach); y <= bottom; y++) {
        for (int x = (int)(fmin(from.x, to.x) - reach); x <= right; x++) {
            tx_vec2 middle = tx_vec2_make(x + 0.5, y + 0.5);
            double distance = tx_vec2_distance(middle, tx_segment_nearest(from, to, middle));
            double depth = pen.width / 2 + 0.5 - fabs(distance - radius);
            if (depth > 0)
                blend(image, x, y, pen.ink, fmin(depth, 1) * pen.opacity);
            else
                x += (int)-depth; /* no nearer pixel can be touched */
        }
    }
}

static void png_line(void *self, tx_vec2 from, tx_vec2 to, stroke pen)
{
    trace(self, from, to, 0, pen);
}

static void png_disc(void *self, tx_vec2 centre, double radius, colour paint)
{
    trace(self, centre, centre, 0, (stroke){2 * radius, paint, 1});
}

static void png_ring(void *self, tx_vec2 centre, double radius, stroke pen)
{
    trace(self, centre, centre, radius, pen);
}

/* Paints a glyph, thickened by `spread` pixels, which is how a halo is made. */
static void stamp(raster *image, const glyph *letter, int left, int top, colour ink, int spread)
{
    for (int y = 0; y < letter->height; y++) {
        for (int x = 0; x < letter->width; x++) {
            double opacity = letter->coverage[y * letter->pitch + x] / 255.0;
            for (int down = -spread; down <= spread; down++)
                for (int across = -spread; across <= spread; across++)
                    blend(image, left + x + across, top + y + down, ink, opacity);
        }
    }
}

/* Paints a line of text and returns its width. With a negative spread, it only measures. */
static int set_text(raster *image, tx_vec2 at, const char *text, lettering look, int spread)
{
    int width = 0;
    for (size_t i = 0, length = strlen(text); i < length;) {
        character c = character_at(text + i, length - i);
        glyph letter = font_glyph(&image->letters, c.code_point, look.size);
        if (spread >= 0)
            stamp(image, &letter, (int)lround(at.x) + width + letter.left,
                  (int)lround(at.y) - letter.top, spread ? PAPER : look.ink, spread);
        width += letter.advance;
        i += c.length;
    }
    return width;
}

static void png_lettering(void *self, tx_vec2 at, const char *text, lettering look)
{
    raster *image = self;
    if (!image->letters.faces)
        return;
    if (look.align != ALIGN_START)
        at.x -= set_text(image, at, text, look, -1) * (look.align == ALIGN_MIDDLE ? 0.5 : 1);
    if (look.has_halo)
        set_text(image, at, text, look, (int)(look.size / 10));
    set_text(image, at, text, look, 0);
}

static void png_cells(void *self, tx_vec2 corner, const chart *picture)
{
    const uint8_t *cell = picture->cells;
    for (int y = 0; y < (int)picture->grid->rows; y++)
        for (int x = 0; x < (int)picture->grid->columns; x++, cell++)
            if (*cell != SHADE_OUTSIDE)
                blend(self, (int)corner.x + x, (int)corner.y + y, picture->shades[*cell].paint, 1);
}

/* libpng's simple interface writes no text chunks, so the mark is spliced into what it gives. */
static void write_marked(text_buffer *file, const raster *image)
{
    png_image header = {.version = PNG_IMAGE_VERSION,
                        .width = (png_uint_32)image->width,
                        .height = (png_uint_32)image->height,
                        .format = PNG_FORMAT_RGB};
    png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(header);
    char *png = must_have(malloc(length));
    must_have(png_image_write_to_memory(&header, png, &length, 0, image->pixels, 0, NULL) ? png
                                                                                          : NULL);
    append_bytes(file, png, PNG_MARK_AT);
    append_bytes(file, PNG_MARK, sizeof PNG_MARK - 1);
    append_bytes(file, png + PNG_MARK_AT, length - PNG_MARK_AT);
    free(png);
}

void write_png(text_buffer *file, const chart *picture)
{
    tx_vec2 size = figure_size(picture);
    raster image = {.width = (int)size.x, .height = (int)size.y, .letters = font_open()};
    image.pixels = must_have(calloc((size_t)image.width * (size_t)image.height, CHANNELS));
    if (!image.letters.faces)
        complain("no font is installed, so the PNG has no text; install one, or plot to SVG");
    figure_draw(picture,
                &(canvas){&image, png_box, png_line, png_disc, png_ring, png_lettering, png_cells});
    font_close(&image.letters);
    write_marked(file, &image);
    free(image.pixels);
}
