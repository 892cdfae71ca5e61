/* Formatting and printing values. */
#include <swage/function.h>
#include <swage/print.h>

#include "base/context.h"
#include "io/elements.h"
#include "ir/format.h"
#include "runtime/bind.h"
#include "runtime/promote.h"
#include "runtime/tree.h"

static sw_value format(sw_value x, const sw_format_options *options) {
  swi_print_style style = {.convention = swi_current.convention};
  SWI_NEED(swi_read_options(options, &style.options, sizeof style.options));
  if (sw_kind_of(x) == SW_KIND_BARE) {
    style.bare = sw_bare_storage(x);
    x = swi_materialize(x);
  } else {
    sw_device device;
    SWI_NEED(sw_device_of(x, &device));
    style.platform = device.platform;
  }

  swi_buffer *elements = swi_host_elements(x);
  if (!elements) return swi_poison();
  swi_text text = {0};
  swi_format_array(&text, swi_type_of(x), elements->data, &style);
  swi_buffer_release(elements);
  return swi_text_value(swi_text_take(&text));
}

sw_value sw_format(sw_value x, const sw_format_options *options) {
  return SWI_OP("format", format(x, options));
}

/* Whatever the device, this needs no program. */
static sw_status print_now(sw_value array, const swi_params *params) {
  swi_buffer *elements = swi_host_elements(array);
  if (!elements) return swi_failure();
  sw_status status = swi_print_array(swi_type_of(array), elements->data, params);
  swi_buffer_release(elements);
  return status;
}

static sw_value print(sw_value x) {
  const swi_operand *operand = swi_operand_of(x);
  if (!operand) return swi_poison();
  swi_params params = {.print = {.bare = operand->bare ? operand->type->dtype : SW_NO_DTYPE,
                                 .convention = swi_current.convention}};
  sw_value typed = swi_materialize(x);
  SWI_NEED(sw_tracing() ? swi_bind(SWI_PRINT, &params, 1, &typed, NULL)
                        : print_now(typed, &params));
  return x;
}

sw_value(sw_print)(sw_value x) { return SWI_OP("print", print(x)); }

static sw_status set_print_options(const sw_format_options *options) {
  sw_format_options copy = {0};
  SWI_TRY(swi_read_options(options, &copy, sizeof copy));
  swi_set_print_options(&copy);
  return SW_OK;
}

sw_status sw_set_print_options(const sw_format_options *options) {
  return SWI_ACT("set_print_options", set_print_options(options));
}
