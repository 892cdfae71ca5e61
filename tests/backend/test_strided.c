/* Transposing copies, at sizes on both sides of their vectors and tiles. */
#include "backend/strided.h"
#include "support/check.h"

/* Takes every `step`th column of a source whose rows have a gap between them. */
static void check_transposition(int64_t rows, int64_t columns, size_t width, int64_t step) {
  enum { GAP = 3 };
  int64_t pitch = columns * step + GAP, bytes = (int64_t)width;
  char *from = test_malloc((size_t)(rows * pitch) * width);
  char *to = test_malloc((size_t)(rows * columns) * width);
  for (int64_t at = 0; at < rows * pitch * bytes; at++) from[at] = (char)(at % 127);
  swi_copy_strided(SW_INTS(columns, rows), width, to, NULL, from, (const int64_t[]){step, pitch});

  int wrong = 0;
  for (int64_t i = 0; i < rows; i++)
    for (int64_t j = 0; j < columns; j++)
      wrong +=
          memcmp(to + (j * rows + i) * bytes, from + (i * pitch + j * step) * bytes, width) != 0;
  test_free(from);
  test_free(to);
  assert_int_equal(wrong, 0);
}

static void every_element_reaches_its_place(void **state) {
  static const int64_t shapes[][2] = {{4, 4},    {7, 13},   {3, 2001}, {2001, 3},
                                      {11, 903}, {903, 11}, {64, 128}, {259, 262}};
  for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++)
    for (size_t width = 1; width <= 8; width *= 2)
      for (int64_t step = 1; step <= 2; step++)
        check_transposition(shapes[i][0], shapes[i][1], width, step);
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(every_element_reaches_its_place)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
