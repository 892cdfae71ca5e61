/* The printed form of an array: blocks of aligned cells between a header and a footer. */
#include "ir/format.h"

#include <inttypes.h>
#include <math.h>

enum { DEFAULT_ROWS = 30, DEFAULT_WIDTH = 85, DECIMALS = 4 };

/* Floats of a magnitude between these are written without an exponent. */
static const double least_fixed = 1e-4, greatest_fixed = 1e6;

typedef enum { INTEGER, WHOLE, FIXED, SCALED, SCIENTIFIC } notation;

/* A matrix whose cells share a notation and a width. */
typedef struct {
  sw_dtype dtype;
  const char *data;
  int64_t rows, columns;
  notation notation;
  int exponent; /* that SCALED takes out of each cell */
  size_t width;
} block;

typedef struct {
  swi_text *text;
  swi_text cell; /* the cell last formatted */
  int origin;
  int64_t rows_left, rows_per_block, width;
  bool truncated;
} page;

static int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }

static int64_t limit_of(int option, int64_t fallback) {
  if (option < 0) return SWI_MAX_ELEMENTS;
  return option ? option : fallback;
}

static swi_scalar element(const block *b, int64_t position) {
  return swi_scalar_load(b->dtype, b->data + (size_t)position * sw_dtype_size(b->dtype));
}

static void choose_notation(block *b) {
  b->notation = INTEGER;
  if (!swi_is_float(b->dtype)) return;
  bool whole = true;
  double least = INFINITY, greatest = 0;
  int64_t count = b->rows * b->columns;
  for (int64_t i = 0; i < count; i++) {
    double magnitude = fabs(swi_scalar_to_double(element(b, i), b->dtype));
    if (magnitude == 0 || !isfinite(magnitude)) continue;
    whole = whole && magnitude == floor(magnitude);
    if (magnitude < least) least = magnitude;
    if (magnitude > greatest) greatest = magnitude;
  }
  if (whole) {
    b->notation = WHOLE;
  } else if (least > least_fixed && greatest < greatest_fixed) {
    b->notation = FIXED;
  } else {
    b->exponent = (int)floor(log10(greatest));
    b->notation = count > 1 && floor(log10(least)) == b->exponent ? SCALED : SCIENTIFIC;
  }
}

/* In two steps, since the power alone may be subnormal. */
static double without_exponent(double value, int exponent) {
  int half = exponent / 2;
  return value / pow(10, half) / pow(10, exponent - half);
}

static void put_float(swi_text *cell, const block *b, double value) {
  if (isnan(value))
    swi_puts(cell, "nan");
  else if (isinf(value))
    swi_puts(cell, value < 0 ? "-inf" : "inf");
  else if (b->notation == WHOLE && fabs(value) < greatest_fixed)
    swi_printf(cell, "%d", (int)value);
  else if (b->notation == FIXED)
    swi_put_double(cell, 'f', DECIMALS, value);
  else if (b->notation == SCALED)
    swi_put_double(cell, 'f', DECIMALS, without_exponent(value, b->exponent));
  else
    swi_put_double(cell, 'e', DECIMALS, value);
}

static void format_cell(page *p, const block *b, int64_t row, int64_t column) {
  swi_scalar value = element(b, row * b->columns + column);
  p->cell.length = 0;
  if (b->notation != INTEGER)
    put_float(&p->cell, b, swi_scalar_to_double(value, b->dtype));
  else if (b->dtype == SW_U64)
    swi_printf(&p->cell, "%" PRIu64, value.u64);
  else
    swi_printf(&p->cell, "%" PRId64, swi_scalar_convert(value, b->dtype, SW_I64).i64);
}

/* The widest cell among those that the limits could let through. */
static size_t measure(page *p, const block *b, int64_t rows) {
  int64_t bands = (p->rows_left + rows - 1) / rows, band_columns = p->width / 2 + 1;
  int64_t columns = bands > b->columns / band_columns ? b->columns : bands * band_columns;
  size_t width = 0;
  for (int64_t row = 0; row < rows; row++)
    for (int64_t column = 0; column < columns; column++) {
      format_cell(p, b, row, column);
      if (p->cell.length > width) width = p->cell.length;
    }
  return width;
}

static void put_row(page *p, const block *b, int64_t row, int64_t first, int64_t end) {
  for (int64_t column = first; column < end; column++) {
    format_cell(p, b, row, column);
    if (p->cell.failed) return;
    swi_printf(p->text, " %*s", (int)b->width, p->cell.data);
  }
  swi_puts(p->text, "\n");
}

/* A block too wide for the page goes in bands of columns, one below the other. */
static void put_block(page *p, block *b) {
  int64_t rows = smaller(b->rows, smaller(p->rows_per_block, p->rows_left));
  choose_notation(b);
  b->width = measure(p, b, rows);
  if (b->notation == SCALED) swi_printf(p->text, "1e%+03d *\n", b->exponent);

  int64_t band = p->width / (int64_t)(b->width + 1), first = 0;
  if (band < 1) band = 1;
  for (; first < b->columns && p->rows_left > 0; first += band) {
    int64_t end = smaller(first + band, b->columns), shown = smaller(rows, p->rows_left);
    if (band < b->columns)
      swi_printf(p->text, "Columns %" PRId64 " to %" PRId64 "\n", first + p->origin,
                 end - 1 + p->origin);
    for (int64_t row = 0; row < shown; row++) put_row(p, b, row, first, end);
    p->rows_left -= shown;
    if (shown < b->rows) p->truncated = true;
  }
  if (first < b->columns) p->truncated = true;
}

/* "(2,1,.,.) =" for block number `position` among `count`. */
static void put_heading(page *p, const swi_type *type, int64_t position, int64_t count) {
  swi_puts(p->text, position ? "\n(" : "(");
  for (int axis = 0; axis < type->rank - 2; axis++) {
    count /= type->shape[axis];
    swi_printf(p->text, "%" PRId64 ",", position / count + p->origin);
    position %= count;
  }
  swi_puts(p->text, ".,.) =\n");
}

static void put_blocks(page *p, const swi_type *type, const char *data) {
  int rank = type->rank;
  block b = {.dtype = type->dtype, .rows = 1, .columns = 1};
  if (rank >= 1) b.rows = type->shape[rank == 1 ? 0 : rank - 2];
  if (rank >= 2) b.columns = type->shape[rank - 1];
  int64_t cells = b.rows * b.columns, count = swi_element_count(type) / cells, position = 0;
  for (; position < count && p->rows_left > 0; position++) {
    if (rank > 2) put_heading(p, type, position, count);
    b.data = data + (size_t)(position * cells) * sw_dtype_size(type->dtype);
    put_block(p, &b);
  }
  if (p->truncated || position < count)
    swi_puts(p->text, " ... [output was truncated; a max_rows of -1 shows all]\n");
}

static void put_footer(swi_text *text, const swi_type *type, const swi_print_style *style) {
  static const char *const platforms[] = {
      [SW_NO_PLATFORM] = "", [SW_CPU] = "CPU", [SW_CUDA] = "CUDA"};
  static const char *const bare_names[] = {
      [SW_BOOLEAN] = "logical", [SW_INTEGER] = "integer", [SW_FLOAT] = "double"};
  const char *dtype = sw_dtype_name(type->dtype);
  swi_printf(text, "[ %s%s{", platforms[style->platform],
             style->bare ? bare_names[sw_dtype_category(style->bare)] : dtype);
  for (int axis = 0; axis < type->rank; axis++)
    swi_printf(text, "%s%" PRId64, axis ? "," : "", type->shape[axis]);
  swi_puts(text, "}");
  if (style->bare) swi_printf(text, " printed at %s", dtype);
  /* Snapshots of anvl's output have the trailing space. */
  swi_puts(text, style->platform && style->convention == SW_R_CONVENTION ? " ] \n" : " ]\n");
}

void swi_format_array(swi_text *text, const swi_type *type, const void *data,
                      const swi_print_style *style) {
  const sw_format_options *options = &style->options;
  bool for_r = style->convention == SW_R_CONVENTION;
  page p = {.text = text, .origin = for_r};
  p.rows_left = limit_of(options->max_rows, DEFAULT_ROWS);
  p.rows_per_block = limit_of(options->max_rows_slice, p.rows_left);
  p.width = limit_of(options->max_width, DEFAULT_WIDTH);

  if (for_r && !options->omit_header) swi_puts(text, style->bare ? "RData\n" : "AnvlArray\n");
  if (swi_element_count(type) > 0) put_blocks(&p, type, data);
  put_footer(text, type, style);
  if (p.cell.failed) text->failed = true;
  swi_text_free(&p.cell);
}
