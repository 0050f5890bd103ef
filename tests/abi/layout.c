/* Pins each released slot and member, on 64-bit targets. Lines are added here and never changed.
 * The structs without a SIZE are those that may grow at their ends. */
#include "symshape/symshape.h"

#define SIZE(type, bytes) _Static_assert(sizeof(type) == (bytes), #type " changed size")
#define AT(type, member, offset) _Static_assert(offsetof(type, member) == (offset), #type "." #member " moved")
#define SLOT(index, function) AT(symshape_host, function, 8 + 8 * (index))

SIZE(symshape_dtype_traits, 16);
AT(symshape_dtype_traits, name, 0);
AT(symshape_dtype_traits, bits, 8);
AT(symshape_dtype_traits, family, 12);

SIZE(symshape_dim, 16);
AT(symshape_dim, constant, 0);
AT(symshape_dim, handle, 8);

SIZE(symshape_cond, 8);
AT(symshape_cond, handle, 0);

SIZE(symshape_element, 48);
AT(symshape_element, kind, 0);
AT(symshape_element, value, 8);
AT(symshape_element, divisor, 24);
AT(symshape_element, real, 40);

SIZE(symshape_value, 56);
AT(symshape_value, handle, 0);
AT(symshape_value, kind, 8);
AT(symshape_value, dtype, 12);
AT(symshape_value, rank, 16);
AT(symshape_value, dims, 24);
AT(symshape_value, count, 32);
AT(symshape_value, length, 40);

SIZE(symshape_text, 16);
AT(symshape_text, data, 0);
AT(symshape_text, size, 8);

SIZE(symshape_attribute, 48);
AT(symshape_attribute, kind, 0);
AT(symshape_attribute, count, 8);
AT(symshape_attribute, integers, 16);
AT(symshape_attribute, reals, 24);
AT(symshape_attribute, texts, 32);
AT(symshape_attribute, value, 40);

SIZE(symshape_op_summary, 48);
AT(symshape_op_summary, name, 0);
AT(symshape_op_summary, version, 16);
AT(symshape_op_summary, input_count, 24);
AT(symshape_op_summary, output_count, 32);
AT(symshape_op_summary, region_count, 40);

SIZE(symshape_region_result, 32);
AT(symshape_region_result, can_run, 0);
AT(symshape_region_result, yield_count, 8);
AT(symshape_region_result, yields, 16);
AT(symshape_region_result, needs, 24);

AT(symshape_host, abi_version, 0);
AT(symshape_host, size, 4);
SLOT(0, add_rule);
SLOT(1, refuse_load);
SLOT(2, get_summary);
SLOT(3, get_input);
SLOT(4, get_attribute);
SLOT(5, get_elements);
SLOT(6, get_item);
SLOT(7, wants_output);
SLOT(8, compute);
SLOT(9, select);
SLOT(10, scale32);
SLOT(11, make_unknown);
SLOT(12, compare);
SLOT(13, connect);
SLOT(14, decide);
SLOT(15, get_bounds);
SLOT(16, require);
SLOT(17, reject);
SLOT(18, report_fault);
SLOT(19, make_tensor);
SLOT(20, make_list);
SLOT(21, make_pattern_list);
SLOT(22, make_blank);
SLOT(23, set_output);
SLOT(24, infer_region);
SLOT(25, find_limit);
SLOT(26, get_input_extremes);
SLOT(27, set_output_extremes);
SLOT(28, derive);
SLOT(29, set_derived_output);
SLOT(30, require_indices);
SLOT(31, set_view);
SLOT(32, set_cost);
SLOT(33, compute_float);
SLOT(34, select_float);
SLOT(35, guard);
SLOT(36, region_needs_mention);
SLOT(37, make_uneven_list);
SLOT(38, get_list_ends);
SLOT(39, derive_argument);
SLOT(40, get_yield_derivation);
SLOT(41, doubt_unless);
SLOT(42, make_either);
SLOT(43, wants_cost);
SLOT(44, set_region_runs);

AT(symshape_pack, abi_version, 0);
AT(symshape_pack, size, 4);
AT(symshape_pack, name, 8);
AT(symshape_pack, register_rules, 16);

SIZE(symshape_option, 16);
AT(symshape_option, name, 0);
AT(symshape_option, value, 8);

SIZE(symshape_declaration, 64);
AT(symshape_declaration, kind, 0);
AT(symshape_declaration, dtype, 4);
AT(symshape_declaration, rank, 8);
AT(symshape_declaration, sizes, 16);
AT(symshape_declaration, size_names, 24);
AT(symshape_declaration, count, 32);
AT(symshape_declaration, integers, 40);
AT(symshape_declaration, reals, 48);
AT(symshape_declaration, items, 56);

AT(symshape_type_info, kind, 0);
AT(symshape_type_info, dtype, 4);
AT(symshape_type_info, text, 8);
AT(symshape_type_info, rank, 16);
AT(symshape_type_info, dims, 24);
AT(symshape_type_info, sizes, 32);
AT(symshape_type_info, count, 40);
AT(symshape_type_info, elements, 48);
AT(symshape_type_info, items, 56);
AT(symshape_type_info, length, 64);

AT(symshape_value_info, name, 0);
AT(symshape_value_info, type, 8);
AT(symshape_value_info, assumed, 16);

AT(symshape_symbol_info, name, 0);
AT(symshape_symbol_info, kind, 8);
AT(symshape_symbol_info, lower, 16);
AT(symshape_symbol_info, upper, 24);
AT(symshape_symbol_info, op, 32);

AT(symshape_condition_info, holds, 0);
AT(symshape_condition_info, message, 8);
AT(symshape_condition_info, advice, 16);
AT(symshape_condition_info, op_count, 24);
AT(symshape_condition_info, ops, 32);
AT(symshape_condition_info, assumed, 40);
AT(symshape_condition_info, on_data, 44);

AT(symshape_note_info, kind, 0);
AT(symshape_note_info, text, 8);

AT(symshape_analysis_info, input_count, 0);
AT(symshape_analysis_info, output_count, 8);
AT(symshape_analysis_info, value_count, 16);
AT(symshape_analysis_info, symbol_count, 24);
AT(symshape_analysis_info, condition_count, 32);
AT(symshape_analysis_info, note_count, 40);

AT(symshape_plan_info, input_count, 0);
AT(symshape_plan_info, value_count, 8);
AT(symshape_plan_info, scratch_bytes, 16);
AT(symshape_plan_info, reads_elements, 24);

SIZE(symshape_input, 32);
AT(symshape_input, shape, 0);
AT(symshape_input, rank, 8);
AT(symshape_input, elements, 16);
AT(symshape_input, element_count, 24);

SIZE(symshape_buffer, 32);
AT(symshape_buffer, dtype, 0);
AT(symshape_buffer, exact, 4);
AT(symshape_buffer, rank, 8);
AT(symshape_buffer, shape, 16);
AT(symshape_buffer, bytes, 24);

SIZE(symshape_setting, 40);
AT(symshape_setting, option, 0);
AT(symshape_setting, text, 8);
AT(symshape_setting, count, 16);
AT(symshape_setting, integers, 24);
AT(symshape_setting, reals, 32);

AT(symshape_entry_info, kind, 0);
AT(symshape_entry_info, key, 8);
AT(symshape_entry_info, integer, 16);
AT(symshape_entry_info, text, 24);
AT(symshape_entry_info, count, 32);
AT(symshape_entry_info, items, 40);

AT(symshape_answer_info, verdict, 0);
AT(symshape_answer_info, entries, 8);

AT(symshape_node_counts, before, 0);
AT(symshape_node_counts, after, 8);
