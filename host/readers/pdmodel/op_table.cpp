// A row is {ops, operands, results, attributes}, each a list of words. An op takes the first of its rows that accounts
// for every input, output and attribute that it has. With none, it is read as a custom op.
//
//   ops         relu                 its rule has the same name
//               reshape2>reshape     or this one
//   operands    X                    the tensor in that slot
//   and         X[]   X{}   X*       its tensors, as one list; its tensor array; its variables, one by one
//   results     Out!                 a result that may be a scalar, which early releases give as [1]
//               _                    none
//   operands    @shape               an attribute as a tensor, or the variables that it names
//               Shape|@shape|0       the first of these that is given. Literals are 0, [] and 'text
//   attributes  axis                 passed on. A name that ends in dtype goes from its number to its name
//               axis=dim|0           passed on, from the first of these that is given
//               scale:per_axis       a number that is repeated for each spatial axis, if it is positive
//               axis:aligns          where the operand of lower rank starts in the other
//               num==0   num!=0      the row applies only if that is absent or so; only if it is present and not so
//               ~seed   ~*_scale     a slot or attribute that has no bearing on any shape; all that end so
//               -lod                 the row does not apply to sequences laid end to end
//               <2005000             the row applies only to files that name a release before that one, 2.5
#include "host/readers/pdmodel/op_table.hpp"

namespace symshape::host::pdmodel {
namespace {

// Ops that are PIR's under other names.
constexpr Row kRenamedOps[] = {
    // One tensor, element by element.
    {"abs acos acosh angle as_complex as_real asin asinh atan atanh bernoulli bitwise_not ceil conj cos cosh digamma "
     "erf "
     "erfinv exp expm1 floor imag isfinite_v2>isfinite isinf_v2>isinf isnan_v2>isnan lgamma log log10 log1p log2 "
     "logical_not logsigmoid poisson real reciprocal relu round rsqrt sigmoid sign silu sin sinh softsign sqrt square "
     "tan tanh tanh_shrink trunc",
     "X", "Out"},
    {"add_position_encoding brelu>hardtanh celu clip_by_norm elu gelu hard_shrink>hardshrink hard_sigmoid>hardsigmoid "
     "hard_swish>hardswish leaky_relu logit mish relu6 selu soft_relu softplus softshrink stanh swish thresholded_relu",
     "X", "Out",
     "~alpha ~approximate ~beta ~lambda ~max_norm ~offset ~scale ~scale_a ~scale_b ~slope ~t_max ~t_min ~threshold"},
    {"i0 i0e i1 i1e polygamma", "x", "out", "~n"},
    {"softmax log_softmax gumbel_softmax", "X", "Out", "axis ~data_format ~hard ~temperature"},
    {"prelu", "X Alpha", "Out", "mode data_format"},
    {"rrelu", "X", "Out", "~Noise ~lower ~upper"},
    {"dropout", "X", "Out", "~Seed ~Mask ~dropout_implementation ~fix_seed"},
    {"label_smooth", "X PriorDist", "Out"},
    {"shard_index", "X", "Out", "~ignore_value ~index_num ~nshards ~shard_id"},
    {"cast", "X", "Out", "dtype=out_dtype ~in_dtype"},
    {"scale", "X ScaleTensor", "Out", "scale bias bias_after_scale"},
    {"pow", "X", "Out", "y=factor"},
    {"increment", "X", "Out", "value=step"},
    {"clip", "X Min Max", "Out", "min max"},
    {"tril_triu>tril", "X", "Out", "diagonal lower!=0"},
    {"tril_triu>triu", "X", "Out", "diagonal lower==0"},

    // Several tensors, element by element.
    {"elementwise_floordiv>trunc_divide", "X Y", "Out", "axis:aligns <2006000"},
    {"elementwise_add>add elementwise_sub>subtract elementwise_mul>multiply elementwise_div>divide elementwise_pow "
     "elementwise_floordiv>floor_divide elementwise_mod>remainder elementwise_max>maximum elementwise_min>minimum",
     "X Y", "Out", "axis:aligns"},
    {"elementwise_fmax>fmax elementwise_fmin>fmin elementwise_heaviside>heaviside equal not_equal less_than less_equal "
     "greater_than greater_equal logical_and logical_or logical_xor bitwise_and bitwise_or bitwise_xor complex kron",
     "X Y", "Out", "axis==-1"},
    {"atan2", "X1 X2", "Out"},
    {"nextafter", "x y", "out"},
    {"isclose allclose", "Input Other", "Out!", "~Atol ~Rtol ~atol ~rtol ~equal_nan"},
    {"equal_all dist", "X Y", "Out!", "~p"},
    {"where", "Condition X Y", "Out"},
    {"lerp", "X Y Weight", "Out"},
    {"sum>add_n", "X[]", "Out"},
    {"partial_sum", "X[]", "Out", "start_index length"},

    // Copies, sizes and new tensors.
    {"assign", "X*", "Out*"},
    {"print", "In*", "Out*",
     "~first_n ~is_forward ~message ~print_phase ~print_tensor_layout ~print_tensor_lod ~print_tensor_name "
     "~print_tensor_shape ~print_tensor_type ~summarize"},
    {"memcpy memcpy_d2h memcpy_h2d share_data", "X", "Out", "~dst_place_type"},
    {"lod_reset>assign", "X", "Out", "~Y ~append ~target_lod"},
    {"shape", "Input", "Out"},
    {"size>numel", "Input", "Out!"},
    {"is_empty", "X", "Out!"},
    {"fill_constant>full", "", "Out", "shape|[] value=str_value|value|0 dtype ~place_type"},
    {"fill_constant>full_with_tensor", "ValueTensor|@str_value|@value|0 ShapeTensor|ShapeTensorList[]|@shape|[]", "Out",
     "dtype ~place_type"},
    {"assign_value", "", "Out",
     "shape dtype values=values|int32_values|int64_values|fp32_values|fp64_values|bool_values|[]"},
    {"fill_any_like>full_like fill_zeros_like>full_like fill_zeros_like2>full_like", "X", "Out", "value|0 dtype"},
    {"fill_constant_batch_size_like>full_batch_size_like", "Input", "Out",
     "shape input_dim_idx output_dim_idx dtype value=str_value|value|0 -lod"},
    {"uniform_random_batch_size_like gaussian_random_batch_size_like>uniform_random_batch_size_like", "Input", "Out",
     "shape input_dim_idx output_dim_idx dtype ~diag_num ~diag_step ~diag_val ~max ~mean ~min ~std -lod"},
    {"empty gaussian_random>gaussian truncated_gaussian_random uniform_random>uniform",
     "ShapeTensor|ShapeTensorList[]|@shape", "Out", "dtype ~diag_num ~diag_step ~diag_val ~max ~mean ~min ~std"},
    {"randint", "ShapeTensor|ShapeTensorList[]|@shape", "Out", "dtype low high"},
    {"randperm", "", "Out", "n dtype"},
    {"multinomial", "X @num_samples|1", "Out", "replacement"},
    {"range>arange", "Start End Step", "Out"},
    {"linspace", "Start Stop Num", "Out", "dtype"},
    {"logspace", "Start Stop Num Base", "Out", "dtype"},
    {"eye", "@num_rows @num_columns|-1", "Out", "dtype"},
    {"tril_indices", "", "out", "rows cols offset dtype"},
    {"triu_indices", "", "out", "row col offset dtype"},
    {"one_hot_v2>one_hot", "X depth_tensor|@depth", "Out", "dtype==5 allow_out_of_range==0"},
    {"sequence_mask", "X MaxLenTensor|@maxlen|-1", "Y", "out_dtype"},

    // Reshaping, joining and growing.
    {"reshape reshape2>reshape", "X ShapeTensor[]|Shape|@shape", "Out", "~XShape ~inplace"},
    {"flatten_contiguous_range>flatten", "X", "Out", "start_axis|1 stop_axis|1 ~XShape"},
    {"squeeze squeeze2>squeeze", "X @axes|[]", "Out!", "~XShape"},
    {"unsqueeze unsqueeze2>unsqueeze", "X AxesTensor|AxesTensorList[]|@axes", "Out", "~XShape"},
    {"transpose transpose2>transpose", "X", "Out", "perm=axis ~XShape ~data_format"},
    {"concat", "X[] AxisTensor|@axis|0", "Out"},
    {"stack", "X[]", "Y", "axis"},
    {"meshgrid broadcast_tensors", "X[]", "Out[]"},
    {"multiplex", "X[] Ids", "Out"},
    {"split>split_with_num", "X AxisTensor|@axis|0", "Out[]", "num num!=0 sections==[]"},
    {"split", "X SectionsTensorList[]|@sections AxisTensor|@axis|0", "Out[]", "num==0"},
    {"unbind", "X", "Out[]!", "axis"},
    {"unstack", "X", "Y[]!", "axis num"},
    {"expand_v2>expand", "X Shape|expand_shapes_tensor[]|@shape", "Out"},
    {"expand_as_v2>expand_as", "X Y", "Out", "target_shape"},
    {"expand>tile", "X ExpandTimes|expand_times_tensor[]|@expand_times", "Out"},
    {"tile", "X RepeatTimes|repeat_times_tensor[]|@repeat_times", "Out"},
    {"repeat_interleave", "X", "Out", "repeats=Repeats axis=dim|0"},
    {"repeat_interleave>repeat_interleave_with_tensor_index", "X RepeatsTensor", "Out", "axis=dim|0 ~Repeats"},
    {"pad", "X", "Out", "paddings pad_value"},
    {"pad3d", "X Paddings|@paddings", "Out", "mode data_format ~value"},
    {"flip", "X", "Out", "axis"},
    {"reverse", "X @axis", "Out"},
    {"roll", "X ShiftsTensor|@shifts", "Out", "axis"},
    {"diag_v2>diag", "X", "Out", "offset ~padding_value"},
    {"diag_embed", "Input", "Out", "offset dim1 dim2"},
    {"diagonal trace", "Input", "Out!", "offset axis1 axis2"},
    {"fill_diagonal", "X", "Out", "~offset ~value ~wrap"},
    {"fill_diagonal_tensor", "X Y", "Out", "offset dim1 dim2"},

    // Slicing and indexing.
    {"slice", "Input StartsTensor|StartsTensorList[]|@starts EndsTensor|EndsTensorList[]|@ends", "Out!",
     "axes infer_flags decrease_axis"},
    {"crop_tensor>crop", "X Shape|ShapeTensor[]|@shape Offsets|OffsetsTensor[]|@offsets", "Out"},
    {"set_value", "Input StartsTensorList[]|@starts EndsTensorList[]|@ends StepsTensorList[]|@steps", "Out",
     "axes decrease_axes none_axes shape ~dtype "
     "values=values|int32_values|int64_values|fp32_values|fp64_values|fp16_values|bool_values|[]"},
    {"set_value>set_value_with_tensor",
     "Input ValueTensor StartsTensorList[]|@starts EndsTensorList[]|@ends StepsTensorList[]|@steps", "Out",
     "axes decrease_axes none_axes ~dtype ~shape ~values ~*_values"},
    {"gather", "X Index Axis|@axis|0", "Out!", "~overwrite"},
    {"gather_nd index_sample", "X Index", "Out!"},
    {"index_select", "X Index", "Out", "axis=dim"},
    {"take_along_axis", "Input Index", "Result", "axis=Axis"},
    {"put_along_axis", "Input Index Value", "Result", "axis=Axis reduce=Reduce ~Include_self"},
    {"lookup_table_v2>embedding", "Ids W", "Out", "padding_idx"},
    {"scatter", "X Ids Updates", "Out", "overwrite"},
    {"scatter_nd_add", "X Index Updates", "Out"},
    {"index_add", "X Index AddValue", "Out", "axis"},
    {"index_put", "x indices[] value", "out", "accumulate"},

    // Sorting, picking and counting.
    {"argsort", "X", "Out Indices", "axis ~descending"},
    {"top_k>topk top_k_v2>topk", "X K|@k|1", "Out Indices", "axis ~largest ~sorted"},
    {"where_index>nonzero", "Condition", "Out"},
    {"masked_select", "X Mask", "Y"},
    {"unique", "X", "Out Indices Index Counts", "axis dtype return_index return_inverse return_counts is_sorted!=0"},
    {"unique unique_with_counts>unique", "X", "Out _ Index Count",
     "dtype return_inverse=1 return_counts=1 is_sorted==0 axis==[] return_index==0 return_inverse==0 return_counts==0"},
    {"unique_consecutive", "X", "Out Index Counts", "axis dtype return_inverse return_counts"},
    {"searchsorted", "SortedSequence Values", "Out", "out_int32 ~right"},
    {"bincount", "X Weights @minlength|0", "Out"},
    {"histogram", "X", "Out", "bins|100 ~max ~min"},

    // Reductions. No axes means all of them.
    {"reduce_sum>sum", "X @dim|0", "Out!", "keepdim=keep_dim dtype=out_dtype reduce_all==0 ~in_dtype"},
    {"reduce_sum>sum", "X []", "Out!", "keepdim=keep_dim dtype=out_dtype reduce_all!=0 ~in_dtype ~dim"},
    {"reduce_mean>mean reduce_max>max reduce_min>min reduce_prod>prod reduce_all>all reduce_any>any frobenius_norm",
     "X @dim|0", "Out!", "keepdim=keep_dim reduce_all==0 out_dtype==-1 ~in_dtype"},
    {"reduce_mean>mean reduce_max>max reduce_min>min reduce_prod>prod reduce_all>all reduce_any>any frobenius_norm",
     "X []", "Out!", "keepdim=keep_dim reduce_all!=0 out_dtype==-1 ~in_dtype ~dim"},
    {"reduce_amax>amax reduce_amin>amin", "X []", "Out!",
     "keepdim=keep_dim reduce_all!=0 out_dtype==-1 ~in_dtype ~dim <2005000"},
    {"reduce_amax>amax reduce_amin>amin", "X @dim|0", "Out!", "keepdim=keep_dim out_dtype==-1 ~in_dtype ~reduce_all"},
    {"logsumexp", "X @axis|0", "Out!", "keepdim reduce_all"},
    {"mean>mean_all l1_norm squared_l2_norm", "X", "Out!"},
    {"p_norm", "X", "Out!", "axis keepdim asvector ~porder"},
    {"arg_max>argmax arg_min>argmin", "X @axis", "Out!", "keepdims flatten dtype"},
    {"kthvalue mode", "X", "Out! Indices!", "k axis keepdim"},
    {"cumsum", "X @axis|-1", "Out", "flatten exclusive reverse"},
    {"logcumsumexp", "X", "Out", "axis flatten exclusive reverse"},
    {"cumprod", "X", "Out", "dim"},
    {"cummax cummin", "x", "out indices", "axis dtype"},

    // Linear algebra and spectra.
    {"matmul_v2>matmul", "X Y", "Out!", "transpose_x=trans_x transpose_y=trans_y"},
    {"mul>matmul_with_flatten", "X Y", "Out", "x_num_col_dims y_num_col_dims"},
    {"bmm dot solve", "X Y", "Out!"},
    {"mv", "X Vec", "Out"},
    {"cross", "X Y", "Out", "axis=dim"},
    {"addmm", "Input X Y", "Out", "~Alpha ~Beta"},
    {"bilinear_tensor_product>bilinear", "X Y Weight Bias", "Out"},
    {"multi_dot", "X[]", "Out!"},
    {"einsum", "Operands[]", "Out!", "equation ~InnerCache ~XShape"},
    {"cholesky matrix_power", "X", "Out", "~n ~upper"},
    {"cholesky_solve triangular_solve", "X Y", "Out", "~transpose ~unitriangular ~upper"},
    {"inverse", "Input", "Output"},
    {"determinant>det slogdeterminant>slogdet", "Input", "Out!"},
    {"eig eigh", "X", "Eigenvalues Eigenvectors", "~UPLO"},
    {"eigvals", "X", "Out"},
    {"eigvalsh", "X", "Eigenvalues", "~Eigenvectors ~UPLO"},
    {"svd", "X", "U S VH", "full_matrices"},
    {"qr", "X", "Q R", "mode"},
    {"fft_c2c fft_c2r fft_r2c", "X", "Out", "axes onesided last_dim_size ~forward ~normalization"},
    {"frame overlap_add", "X", "Out", "frame_length hop_length axis"},
    {"stft", "X Window", "Out", "n_fft hop_length onesided ~normalized"},

    // Images.
    {"conv2d depthwise_conv2d conv3d", "Input Filter", "Output",
     "strides paddings padding_algorithm dilations groups data_format"},
    {"conv2d_transpose depthwise_conv2d_transpose", "Input Filter @output_size|[]", "Output",
     "strides paddings output_padding padding_algorithm dilations groups data_format"},
    {"conv3d_transpose", "Input Filter", "Output",
     "strides paddings output_padding output_size padding_algorithm dilations groups data_format"},
    {"deformable_conv deformable_conv_v1>deformable_conv", "Input Offset Filter Mask", "Output",
     "strides paddings dilations deformable_groups groups im2col_step"},
    {"row_conv", "X Filter", "Out"},
    {"pool2d pool3d", "X @ksize", "Out",
     "strides paddings padding_algorithm ceil_mode global_pooling adaptive data_format pooling_type exclusive"},
    {"max_pool2d_with_index max_pool3d_with_index", "X", "Out Mask",
     "kernel_size=ksize strides paddings global_pooling adaptive"},
    {"unpool unpool3d", "X Indices @output_size", "Out", "~data_format ~ksize ~paddings ~strides ~unpooling_type"},
    {"maxout", "X", "Out", "groups axis"},
    {"unfold fold", "X", "Y", "output_sizes kernel_sizes strides paddings dilations"},
    {"im2sequence", "X Y", "Out", "kernels strides paddings ~out_stride"},
    {"linear_interp_v2>linear_interp bilinear_interp_v2>bilinear_interp bicubic_interp_v2>bicubic_interp "
     "trilinear_interp_v2>trilinear_interp nearest_interp_v2>nearest_interp",
     "X OutSize SizeTensor[] Scale", "Out",
     "data_format=data_layout out_d out_h out_w scale interp_method align_corners align_mode"},
    {"linear_interp bilinear_interp bicubic_interp trilinear_interp nearest_interp", "X OutSize SizeTensor[] Scale",
     "Out", "data_format=data_layout out_d out_h out_w scale:per_axis interp_method align_corners align_mode"},
    {"grid_sampler>grid_sample", "X Grid", "Output", "~align_corners ~mode ~padding_mode"},
    {"affine_grid", "Theta OutputShape|@output_shape", "Output", "~align_corners"},
    {"pixel_shuffle pixel_unshuffle channel_shuffle", "X", "Out", "upscale_factor downscale_factor groups data_format"},
    {"shuffle_channel", "X", "Out", "~group"},
    {"temporal_shift", "X", "Out", "seg_num data_format ~shift_ratio"},

    // Norms. A running mean that is written back keeps its shape, and the saved statistics serve only gradients.
    {"batch_norm sync_batch_norm>batch_norm", "X Mean Variance Scale Bias", "Y",
     "data_format=data_layout is_test use_global_stats trainable_statistics ~MomentumTensor ~momentum ~MeanOut "
     "~VarianceOut ~SavedMean ~SavedVariance ~ReserveSpace"},
    {"layer_norm", "X Scale Bias", "Y", "begin_norm_axis ~Mean ~Variance"},
    {"group_norm", "X Scale Bias", "Y", "groups data_format=data_layout ~Mean ~Variance"},
    {"instance_norm", "X Scale Bias", "Y", "~SavedMean ~SavedVariance"},
    {"affine_channel", "X Scale Bias", "Out", "data_layout|'AnyLayout"},
    {"spectral_norm", "Weight U V", "Out", "dim ~power_iters"},
    {"lrn", "X", "Out", "n ~MidOut ~alpha ~beta ~data_format ~k"},
    {"norm", "X", "Out", "axis is_test=1 ~Norm"},

    // Detection.
    {"yolo_box", "X ImgSize", "Boxes Scores",
     "anchors class_num|1 iou_aware ~clip_bbox ~conf_thresh ~downsample_ratio ~iou_aware_factor ~scale_x_y"},
    {"prior_box", "Input Image", "Boxes Variances",
     "min_sizes max_sizes aspect_ratios flip ~clip ~min_max_aspect_ratios_order ~offset ~step_h ~step_w ~variances"},
    {"box_coder", "PriorBox PriorBoxVar TargetBox", "OutputBox", "code_type axis ~box_normalized ~variance"},
    {"box_clip", "Input ImInfo", "Output"},
    {"bipartite_match", "DistMat", "ColToRowMatchIndices ColToRowMatchDist", "~match_type -lod"},
    {"nms", "Boxes", "KeepBoxesIdxs"},
    {"multiclass_nms2>multiclass_nms3 multiclass_nms3", "BBoxes Scores RoisNum", "Out Index NmsRoisNum",
     "nms_top_k keep_top_k ~background_label ~nms_eta ~normalized"},
    {"matrix_nms", "BBoxes Scores", "Out Index RoisNum",
     "nms_top_k keep_top_k ~background_label ~gaussian_sigma ~normalized ~use_gaussian"},
    {"generate_proposals generate_proposals_v2>generate_proposals",
     "Scores BboxDeltas ImShape|ImInfo Anchors Variances", "RpnRois RpnRoiProbs RpnRoisNum",
     "pre_nms_top_n=pre_nms_topN post_nms_top_n=post_nms_topN nms_thresh ~eta ~min_size ~pixel_offset"},
    {"distribute_fpn_proposals", "FpnRois RoisNum", "MultiFpnRois[] MultiLevelRoIsNum[] RestoreIndex",
     "min_level max_level ~pixel_offset ~refer_level"},
    {"collect_fpn_proposals", "MultiLevelRois[] MultiLevelScores[] MultiLevelRoIsNum[]", "FpnRois RoisNum",
     "post_nms_topn=post_nms_topN"},
    {"roi_align roi_pool psroi_pool", "X ROIs RoisNum", "Out",
     "pooled_height pooled_width output_channels ~Argmax ~aligned ~sampling_ratio"},

    // Sequences.
    {"rnn", "Input PreState[] WeightList[] SequenceLength", "Out _ State[]",
     "mode is_bidirec hidden_size num_layers ~DropoutState ~Reserve ~input_size"},
    {"lstm", "Input H0 C0 Weight Bias", "Hidden Cell",
     "use_peepholes ~BatchCellPreAct ~BatchGate ~is_reverse ~*_activation"},
    {"gru", "Input H0 Weight Bias", "_ _ _ Hidden",
     "~BatchGate ~BatchHidden ~BatchResetHiddenPrev ~is_reverse ~origin_mode ~*activation"},
    {"gru_unit", "Input HiddenPrev Weight Bias", "Gate ResetHiddenPrev Hidden", "~origin_mode ~*activation"},
    {"sequence_concat>concat", "X[] 0", "Out"},
    {"sequence_pool", "X", "Out", "pooltype ~MaxIndex ~pad_value"},
    {"sequence_conv", "X PaddingData Filter", "Out",
     "context_length=contextLength context_stride=contextStride ~contextStart ~paddingTrainable"},
    {"crf_decoding", "Emission Transition Label Length", "ViterbiPath"},
    {"viterbi_decode", "Input Transition Length", "Scores Path", "~include_bos_eos_tag"},
    {"ctc_align", "Input InputLength", "Output OutputLength", "~blank ~merge_repeated ~padding_value"},
    {"gather_tree", "Ids Parents", "Out"},

    // Losses and scores.
    {"softmax_with_cross_entropy>cross_entropy_with_softmax", "Logits Label", "Softmax Loss",
     "axis soft_label numeric_stable_mode ~ignore_index ~use_softmax"},
    {"bce_loss sigmoid_cross_entropy_with_logits", "X Label pos_weight", "Out", "~ignore_index ~normalize"},
    {"huber_loss", "X Y", "Out", "~Residual ~delta"},
    {"hinge_loss", "Logits Labels", "Loss"},
    {"log_loss", "Predicted Labels", "Loss"},
    {"kldiv_loss", "X Target", "Loss!", "reduction"},
    {"nll_loss", "X Label Weight", "Out! Total_weight!", "reduction ~ignore_index"},
    {"warpctc", "Logits Label LogitsLength LabelLength", "Loss", "blank ~WarpCTCGrad ~norm_by_times"},
    {"accuracy", "Out Indices Label", "Accuracy! Correct! Total!"},

    // Quantization.
    {"quantize_linear dequantize_linear", "X Scale ZeroPoint", "Y",
     "quant_axis only_observer ~InAccum ~InState ~OutAccum ~OutScale ~OutState ~qmax ~qmin"},
    {"fake_quantize_abs_max fake_quantize_dequantize_abs_max fake_channel_wise_quantize_abs_max "
     "fake_channel_wise_quantize_dequantize_abs_max",
     "X", "Out OutScale", "quant_axis"},
    {"fake_quantize_moving_average_abs_max fake_quantize_dequantize_moving_average_abs_max "
     "fake_quantize_range_abs_max moving_average_abs_max_scale",
     "X", "Out", "~InAccum ~InScale ~InState ~Iter ~OutAccum ~OutScale ~OutScales ~OutState ~window_size"},
    {"fake_dequantize_max_abs dequantize_abs_max", "X Scale", "Out", "~max_range"},
    {"fake_channel_wise_dequantize_max_abs", "X Scales[]", "Out", "quant_axis x_num_col_dims ~quant_bits"},

    // Tensor arrays and branches.
    {"write_to_array>array_write_", "Out{} X I", "Out{}"},
    {"read_from_array>array_read", "X{} I", "Out"},
    {"lod_array_length>array_length", "X{}", "Out"},
    {"slice>slice_array_dense", "Input{} StartsTensor|StartsTensorList[]|@starts", "Out",
     "~EndsTensor ~EndsTensorList ~axes ~decrease_axis ~ends ~infer_flags"},
    {"slice>slice_array", "Input{} StartsTensor|StartsTensorList[]|@starts EndsTensor|EndsTensorList[]|@ends", "Out{}",
     "~axes ~decrease_axis ~infer_flags"},
    {"tensor_array_to_tensor>array_to_tensor", "X{}", "Out OutIndex", "axis|0 use_stack|0"},
    {"select_input", "Mask X*", "Out*"},
    {"select_output", "Mask X*", "Out*"},
    {"assert", "Cond", "", "~Data ~summarize"},
};

// Ops that PIR lacks, or gives another meaning. Their rules are in plugins/legacy.
constexpr Row kOwnOps[] = {
    {"pow>same_shape", "X", "Out", "~FactorTensor ~factor"},
    {"polygon_box_transform", "Input", "Output"},
    {"sequence_softmax>same_shape", "X", "Out", "~data_format"},
    {"sequence_expand sequence_expand_as>sequence_expand", "X Y", "Out", "~ref_level"},
    {"sequence_unpad", "X Length", "Out"},
    {"sequence_reverse>same_shape", "X", "Y"},
    {"minus", "X Y", "Out"},
    {"matmul", "X Y", "Out!", "transpose_X transpose_Y head_number==1 ~alpha"},
    {"fc", "Input W Bias", "Out", "in_num_col_dims padding_weights==0 ~activation_type"},
    {"flatten flatten2>flatten", "X", "Out", "axis ~XShape"},
    {"strided_slice",
     "Input StartsTensor|StartsTensorList[]|@starts EndsTensor|EndsTensorList[]|@ends "
     "StridesTensor|StridesTensorList[]|@strides",
     "Out!", "axes infer_flags decrease_axis"},
    {"crop", "X Y", "Out", "shape ~Offsets ~offsets"},
    {"pad2d", "X Paddings|@paddings", "Out", "mode data_format ~pad_value"},
    {"expand_as", "X target_tensor", "Out"},
    {"partial_concat", "X[]", "Out", "start_index length"},
    {"lookup_table", "Ids W", "Out", "padding_idx ~entry ~entry_config ~table_class"},
    {"one_hot", "X depth_tensor|@depth", "Out", "dtype==5 allow_out_of_range==0"},
    {"cross_entropy cross_entropy2>cross_entropy", "X Label", "Y", "soft_label ~MatchX ~XShape ~ignore_index"},
    {"spp", "X", "Out", "pyramid_height ~pooling_type"},
    {"anchor_generator", "Input", "Anchors Variances", "anchor_sizes aspect_ratios ~offset ~stride ~variances"},
    {"density_prior_box", "Input Image", "Boxes Variances",
     "densities fixed_sizes fixed_ratios flatten_to_2d ~clip ~offset ~step_h ~step_w ~variances"},
    {"box_decoder_and_assign", "PriorBox PriorBoxVar TargetBox BoxScore", "DecodeBox OutputAssignBox", "~box_clip"},
    {"iou_similarity", "X Y", "Out", "~box_normalized"},
    {"multiclass_nms", "BBoxes Scores", "Out", "nms_top_k keep_top_k ~background_label ~nms_eta ~normalized"},
};

constexpr Table kTables[] = {{"pd_op.", kRenamedOps}, {"pd_legacy.", kOwnOps}};

}  // namespace

std::span<const Table> op_tables() { return kTables; }

std::string_view common_attributes() {
  return
      // Where the op came from, and where and how it runs.
      "~op_callstack ~op_device ~op_namescope ~op_role ~op_role_var ~struct_name ~is_test ~use_mkldnn ~use_onednn "
      "~use_cudnn ~force_cpu ~exhaustive_search ~use_addto ~workspace_size_MB ~skip_eager_deletion_vars "
      "~*MUST_COMPUTE_RUNTIME_SHAPE@ "
      // Numbers that only change contents.
      "~epsilon ~eps ~seed ~dropout_prob "
      // Embedding tables that are spread over servers.
      "~epmap ~grad_inplace ~height_sections ~is_distributed ~is_sparse ~remote_prefetch ~slot ~table_names "
      "~trainer_id "
      // What quantizers note on the ops that they have seen.
      "~with_quant_attr ~*_threshold ~*_scale ~*_bits ~*bit_length ~quantization_type ~skip_quant ~use_quantizer "
      "~moving_rate ~round_type ~Scale_in ~Scale_in_eltwise ~Scale_out ~Scale_weights ~Scale_x ~Scale_y ~scale_out "
      "~scale_x ~scale_y "
      // Activations that are fused into an op, and fusions that would change a shape or a dtype.
      "~fuse_activation ~fuse_alpha ~fuse_beta ~fuse_brelu ~fuse_relu ~fuse_relu_before_depthwise_conv ~fuse_with_relu "
      "fuse_residual_connection==0 force_fp32_output==0 mkldnn_data_type=='float32 onednn_data_type==' "
      "x_data_format==' y_data_format==' fused_reshape_Out==[] fused_reshape_X==[] fused_reshape_Y==[] "
      "fused_transpose_Out==[] fused_transpose_X==[] fused_transpose_Y==[]";
}

}  // namespace symshape::host::pdmodel
