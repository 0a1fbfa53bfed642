/* A canvas that writes SVG elements. `self` is the text_buffer. */
#include <string.h>

#include "cli/plot/canvas.h"
#include "cli/save.h"
#include "cli/terminal.h"

static void write_text(text_buffer *file, const char *text)
{
    for (size_t at = 0, length = strlen(text); at < length;) {
        character c = character_at(text + at, length - at);
        if (c.code_point == '&' || c.code_point == '<' || c.code_point == '>')
            append(file, "&%s;", c.code_point == '&' ? "amp" : c.code_point == '<' ? "lt" : "gt");
        else if (c.code_point == 0xFFFE || c.code_point == 0xFFFF)
            append(file, "\uFFFD"); /* XML has no way to write these two */
        else
            append(file, "%s", c.shown);
        at += c.length;
    }
}

static void end_with_stroke(text_buffer *file, stroke pen)
{
    append(file, " stroke=\"#%06X\" stroke-width=\"%g\"", pen.ink, pen.width);
    if (pen.opacity < 1)
        append(file, " stroke-opacity=\"%g\"", pen.opacity);
    append(file, "/>\n");
}

static void svg_box(void *self, tx_vec2 corner, tx_vec2 size, colour paint)
{
    append(self, "<rect x=\"%g\" y=\"%g\" width=\"%g\" height=\"%g\" fill=\"#%06X\"/>\n", corner.x,
           corner.y, size.x, size.y, paint);
}

static void svg_line(void *self, tx_vec2 from, tx_vec2 to, stroke pen)
{
    append(self, "<line x1=\"%g\" y1=\"%g\" x2=\"%g\" y2=\"%g\"", from.x, from.y, to.x, to.y);
    end_with_stroke(self, pen);
}

static void svg_disc(void *self, tx_vec2 centre, double radius, colour paint)
{
    append(self, "<circle cx=\"%g\" cy=\"%g\" r=\"%g\" fill=\"#%06X\"/>\n", centre.x, centre.y,
           radius, paint);
}

static void svg_ring(void *self, tx_vec2 centre, double radius, stroke pen)
{
    append(self, "<circle cx=\"%g\" cy=\"%g\" r=\"%g\" fill=\"none\"", centre.x, centre.y, radius);
    end_with_stroke(self, pen);
}

static void svg_text(void *self, tx_vec2 at, const char *text, lettering look)
{
    static const char *const anchors[] = {
        [ALIGN_START] = "start", [ALIGN_MIDDLE] = "middle", [ALIGN_END] = "end"};
    /* The halo is a copy underneath, since not every viewer knows paint-order. */
    for (int is_halo = look.has_halo; is_halo >= 0; is_halo--) {
        append(self, "<text x=\"%g\" y=\"%g\" font-size=\"%g\" text-anchor=\"%s\" fill=\"#%06X\"",
               at.x, at.y, look.size, anchors[look.align], look.ink);
        if (is_halo)
            append(self, " stroke=\"#%06X\" stroke-width=\"%g\"", PAPER, look.size / 4);
        append(self, ">");
        write_text(self, text);
        append(self, "</text>\n");
    }
}

/* A rectangle for each run of the shade, as tall as the rows that repeat. */
static void write_runs(text_buffer *file, const chart *picture, uint8_t index)
{
    size_t columns = picture->grid->columns;
    size_t rows = picture->grid->rows;
    for (size_t y = 0, height = 0; y < rows; y += height) {
        const uint8_t *row = picture->cells + y * columns;
        height = 1;
        while (y + height < rows && memcmp(row, row + height * columns, columns) == 0)
            height++;

        const uint8_t *end = row;
        for (const uint8_t *start; (start = memchr(end, index, columns - (size_t)(end - row)));) {
            for (end = start; end < row + columns && *end == index;)
                end++;
            append(file, "M%td %zuh%tdv%zuh-%tdz", start - row, y, end - start, height,
                   end - start);
        }
    }
}

static void svg_cells(void *self, tx_vec2 corner, const chart *picture)
{
    append(self, "<g transform=\"translate(%g %g)\" shape-rendering=\"crispEdges\">\n", corner.x,
           corner.y);
    for (int index = 0; index <= SHADE_FAILED; index++) {
        if (!memchr(picture->cells, index, picture->grid->columns * picture->grid->rows))
            continue;
        append(self, "<path fill=\"#%06X\" d=\"", picture->shades[index].paint);
        write_runs(self, picture, (uint8_t)index);
        append(self, "\"/>\n");
    }
    append(self, "</g>\n");
}

void write_svg(text_buffer *file, const chart *picture)
{
    tx_vec2 size = figure_size(picture);
    append(file,
           "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
           "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%g\" height=\"%g\" "
           "viewBox=\"0 0 %g %g\"" SVG_MARK,
           size.x, size.y, size.x, size.y);
    write_text(file, picture->title);
    append(file, "</title>\n");
    figure_draw(picture,
                &(canvas){file, svg_box, svg_line, svg_disc, svg_ring, svg_text, svg_cells});
    append(file, "</svg>\n");
}
