/* Building the table of cases, and applying one. */
#include "cases/table.h"

#include <stdio.h>
#include <stdlib.h>

static case_list table;

const case_list *all_cases(void) {
  if (table.count) return &table;
  add_arithmetic_cases();
  add_elementary_cases();
  add_shape_cases();
  add_indexing_cases();
  add_reduction_cases();
  add_product_cases();
  add_factorisation_cases();
  add_sparse_cases();
  add_control_cases();
  add_rewriting_cases();
  return &table;
}

test_case *new_case(swi_prim prim, sw_dtype dtype, const swi_params *params, const char *label) {
  test_case *c = lasting(1, sizeof *c);
  *c = (test_case){.prim = prim, .dtype = dtype, .label = label};
  if (!params) return c;
  c->params = *params;
  for (const swi_field *field = swi_prims[prim].fields; field->name; field++)
    if (field->kind == SWI_FIELD_INTS || field->kind == SWI_FIELD_AXES) {
      sw_ints copy = lasting_ints(SWI_FIELD(sw_ints, params, field));
      memcpy((char *)&c->params + field->offset, &copy, sizeof copy);
    }
  return c;
}

test_case *add_case(swi_prim prim, sw_dtype dtype, const swi_params *params, const char *label) {
  test_case *c = new_case(prim, dtype, params, label);
  if (!SWI_PUSH(&table, c)) abort();
  return c;
}

tensor given(test_case *c, tensor operand) { return c->in[c->n_in++] = operand; }

tensor expect(test_case *c, tensor result) { return c->expected[c->n_out++] = result; }

sw_value case_operands(const test_case *c) {
  sw_value in[MAX_OPERANDS] = {0};
  for (int i = 0; i < c->n_in; i++) in[i] = to_array(c->in[i]);
  return sw_list(c->n_in, in, NULL);
}

sw_value case_apply(const test_case *c, sw_value operands) {
  sw_value in[MAX_OPERANDS] = {0}, out[MAX_OPERANDS] = {0};
  for (int i = 0; i < c->n_in; i++) in[i] = sw_at(operands, i);
  if (c->apply)
    c->apply(c, in, out);
  else
    (void)swi_bind(c->prim, &c->params, c->n_in, in, out);
  return sw_list(c->n_out, out, NULL);
}

swi_name case_name(const test_case *c) {
  swi_text text = {0};
  swi_printf(&text, "%s(", swi_prims[c->prim].name);
  for (int i = 0; i < c->n_in; i++)
    swi_printf(&text, "%s%s%s", i ? ", " : "", sw_dtype_name(c->in[i].dtype),
               swi_shape_name(c->in[i].shape).text);
  swi_printf(&text, "%s) %s", c->n_in ? "" : sw_dtype_name(c->dtype), c->label);
  swi_name name;
  (void)snprintf(name.text, sizeof name.text, "%s", text.data);
  swi_text_free(&text);
  return name;
}
