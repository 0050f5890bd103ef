#include "host/readers/onnx/runtime_ops.hpp"

#include <algorithm>
#include <string>

namespace symshape::host::onnx {
namespace {

struct OpsSince {
  std::string_view domain;
  int64_t version;
  std::string_view names;
};

// The schemas that ONNX Runtime 1.32 registers, by the opset in which each first appears.
constexpr OpsSince kRuntimeOps[] = {
    {"ai.onnx", 1,
     " Abs Add Affine And ArgMax ArgMin AveragePool BatchNormalization Cast Ceil Clip Concat Constant Conv"
     " ConvTranspose Crop DepthToSpace DisentangledAttention_TRT Div Dropout DynamicSlice EfficientNMS_TRT Elu"
     " Equal Exp Flatten Floor GRU GRUUnit Gather Gemm GivenTensorFill GlobalAveragePool GlobalLpPool GlobalMaxPool"
     " Greater HardSigmoid Hardmax Identity If ImageScaler InstanceNormalization LRN LSTM LayerNormalization"
     " LeakyRelu Less Log LogSoftmax Loop LpNormalization LpPool MatMul Max MaxPool MaxRoiPool Mean"
     " MeanVarianceNormalization MemcpyFromHost MemcpyToHost Min Mul MultilevelCropAndResize_TRT Neg Not Or PRelu"
     " Pad ParametricSoftplus Pow PyramidROIAlign_TRT RNN RandomNormal RandomNormalLike RandomUniform"
     " RandomUniformLike Reciprocal ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin"
     " ReduceProd ReduceSum ReduceSumSquare Relu Reshape Scale ScaledTanh Selu Shape Sigmoid"
     " SimplifiedLayerNormalization Size Slice Softmax Softplus Softsign SpaceToDepth Split Sqrt Squeeze Sub Sum"
     " Tanh ThresholdedRelu Tile TopK Transpose Unsqueeze Upsample Xor "},
    {"ai.onnx", 7, " Acos Asin Atan Cos Multinomial Sin Tan "},
    {"ai.onnx", 8, " Expand Scan "},
    {"ai.onnx", 9,
     " Acosh Asinh Atanh Compress ConstantOfShape Cosh Erf EyeLike IsNaN MaxUnpool NonZero OneHot Scatter Shrink"
     " Sign Sinh TfIdfVectorizer Where "},
    {"ai.onnx", 10,
     " ConvInteger DequantizeLinear IsInf MatMulInteger Mod NonMaxSuppression QLinearConv QLinearMatMul"
     " QuantizeLinear Resize ReverseSequence RoiAlign StringNormalizer "},
    {"ai.onnx", 11,
     " BitShift ConcatFromSequence CumSum Det DynamicQuantizeLinear GatherElements GatherND Range Round"
     " ScatterElements ScatterND SequenceAt SequenceConstruct SequenceEmpty SequenceErase SequenceInsert"
     " SequenceLength SplitToSequence Unique "},
    {"ai.onnx", 12, " Celu Einsum GreaterOrEqual LessOrEqual NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss "},
    {"ai.onnx", 14, " HardSwish Trilu "},
    {"ai.onnx", 15, " Bernoulli CastLike Optional OptionalGetElement OptionalHasElement "},
    {"ai.onnx", 16, " GridSample "},
    {"ai.onnx", 17, " BlackmanWindow DFT HammingWindow HannWindow MelWeightMatrix STFT SequenceMap "},
    {"ai.onnx", 18, " BitwiseAnd BitwiseNot BitwiseOr BitwiseXor CenterCropPad Col2Im GroupNormalization Mish "},
    {"ai.onnx", 19, " DeformConv "},
    {"ai.onnx", 20, " AffineGrid Gelu ImageDecoder RegexFullMatch StringConcat StringSplit "},
    {"ai.onnx", 23, " Attention RMSNormalization RotaryEmbedding "},
    {"ai.onnx", 24, " Swish TensorScatter "},
    {"ai.onnx", 26, " BitCast CumProd "},
    {"ai.onnx", 27, " CausalConvWithState LinearAttention "},
    {"ai.onnx", 28, " SwiGLU "},
    {"ai.onnx.ml", 1,
     " ArrayFeatureExtractor Binarizer CastMap CategoryMapper DictVectorizer FeatureVectorizer Imputer LabelEncoder"
     " LinearClassifier LinearRegressor Normalizer OneHotEncoder SVMClassifier SVMRegressor Scaler"
     " TreeEnsembleClassifier TreeEnsembleRegressor ZipMap "},
    {"ai.onnx.ml", 5, " TreeEnsemble "},
    {"com.microsoft", 1,
     " Attention AttnLSTM BeamSearch BiasAdd BiasDropout BiasGelu BiasSoftmax BiasSplitGelu BifurcationDetector"
     " BitmaskBiasDropout BitmaskDropout BranchwiseRMSNorm CDist CausalConvWithState ComplexMul ComplexMulConj"
     " ConvStateReplay ConvTransposeWithDynamicPads CropAndResize DecoderAttention DecoderMaskedMultiHeadAttention"
     " DecoderMaskedSelfAttention DequantizeBFP DequantizeLinear DequantizeWithOrder DynamicQuantizeLSTM"
     " DynamicQuantizeMatMul DynamicSparseAttention DynamicTimeWarping EPContext EmbedLayerNormalization EngramGate"
     " ExpandDims FastGelu FusedConv FusedGemm FusedMatMul FusedMatMulActivation GatedAdd GatedDeltaNet"
     " GatedDeltaNetStateReplay GatedRMSNorm GatedRelativePositionBias GatherBlockQuantized GatherND GatherPacked"
     " Gelu GemmFastGelu GemmFloat8 GemmaRotaryEmbedding GreedySearch GridSample GroupNorm GroupQueryAttention"
     " HyperConnectionLowRankMix HyperConnectionPostMix HyperConnectionPreMix Inverse Irfft IsAllFinite"
     " LinearAttention LinearAttentionGate LongformerAttention MRotaryEmbedding Mamba2Verify"
     " MatMulBlockQuantizedFp4Weight MatMulBlockQuantizedFp8Weight MatMulBnb4 MatMulFpQ4 MatMulInteger16"
     " MatMulIntegerToFloat MatMulNBits MatMulNBitsMlp MatMulNBitsQLoRA MatMulNBitsQkv MatMulPacked MaxpoolWithMask"
     " MoE MoEGroupRouter MoEPacked MulInteger MultiHeadAttention MurmurHash3 NGramHashMapping NGramRepeatBlock"
     " NhwcConv NhwcFusedConv NhwcMaxPool PackedAttention PackedMultiHeadAttention PackedSparseAttentionIndexer"
     " PackedSparseAttentionIndexerMerge Pad PagedAttention QAttention QEmbedLayerNormalization QGemm QLinearAdd"
     " QLinearAveragePool QLinearConcat QLinearConv QLinearGlobalAveragePool QLinearLeakyRelu QLinearMul"
     " QLinearReduceMean QLinearSigmoid QLinearSoftmax QLinearWhere QMoE QOrderedAttention QOrderedGelu"
     " QOrderedLayerNormalization QOrderedLongformerAttention QOrderedMatMul QuantizeBFP QuantizeLinear"
     " QuantizeWithOrder QuickGelu RMSNormRotary Range ReduceSumInteger RelativePositionBias RemovePadding"
     " RestorePadding Rfft RotaryEmbedding RouterGateUpProj SampleOp Sampling ScaledSiLU SkipGroupNorm"
     " SkipLayerNormalization SkipSimplifiedLayerNormalization Snpe SparseAttention SparseAttentionIndexer"
     " SparsePagedAttention SparseToDenseMatMul SpeculativePrefixCommit SwiGLU Tokenizer TorchEmbedding"
     " TransposeMatMul Trilu UnfoldTensor Unique VarlenCausalConvWithState VarlenNGramHashMapping WhisperBeamSearch"
     " WordConvEmbedding "},
    {"com.microsoft.nchwc", 1,
     " AveragePool Conv GlobalAveragePool GlobalMaxPool MaxPool ReorderInput ReorderOutput Upsample "},
};

}  // namespace

bool is_runtime_op(std::string_view domain, std::string_view op, int64_t version) {
  const std::string word = " " + std::string(op) + " ";
  return std::ranges::any_of(kRuntimeOps, [&](const OpsSince& ops) {
    return ops.domain == domain && ops.version <= version && ops.names.find(word) != std::string_view::npos;
  });
}

}  // namespace symshape::host::onnx
