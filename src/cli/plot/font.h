/* Letters for PNG, from the system's fonts. Each character comes from the first sans-serif font
 * that has it, so names in any script show if a font for them is installed. */
#ifndef TRIGEX_CLI_PLOT_FONT_H
#define TRIGEX_CLI_PLOT_FONT_H

#include <stdbool.h>
#include <stdint.h>

typedef struct font font;

/* NULL if the system has no fonts. */
font *font_open(void);
void font_close(font *letters);

typedef struct glyph {
    const uint8_t *coverage; /* 0 to 255; it lasts until the next call */
    int width, height, pitch;
    int left, top; /* of the coverage: right of the pen, and above the baseline */
    int advance;
} glyph;

/* An empty glyph if it cannot be drawn. */
glyph font_glyph(font *letters, int32_t code_point, double size);

#endif
