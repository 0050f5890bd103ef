// Puts symshape in front of ONNX Runtime: a bad request is refused, with the reason, before the runtime sees it, and a
// good one runs into outputs that were allocated from the plan.
//
//   serve_onnxruntime MODEL.onnx 1x3x64x64 1x3x50x64 ...
//
// Each further argument is a request, with a comma between the shapes of several inputs. The inputs are zeros.
#include <onnxruntime_cxx_api.h>

#include <functional>
#include <iostream>
#include <numeric>
#include <sstream>

#include "symshape/symshape.hpp"

namespace {

using Shape = std::vector<int64_t>;

std::vector<Shape> parse_request(const std::string& text) {
  std::vector<Shape> shapes;
  std::istringstream request(text);
  for (std::string input; std::getline(request, input, ',');) {
    std::istringstream sizes(input);
    Shape& shape = shapes.emplace_back();
    for (std::string size; std::getline(sizes, size, 'x');) shape.push_back(std::stoll(size));
  }
  return shapes;
}

class Server {
 public:
  explicit Server(const std::string& path)
      : analysis_(symshape::Engine().infer(symshape::Model::from_path(path))),
        plan_(analysis_),
        scratch_(plan_),
        session_(environment_, path.c_str(), Ort::SessionOptions()) {}

  void serve(const std::vector<Shape>& shapes) {
    std::vector<symshape_input> request;
    request.reserve(shapes.size());
    for (const Shape& shape : shapes) request.push_back({shape.data(), shape.size(), nullptr, 0});
    if (plan_.run(request.data(), request.size(), scratch_) == SYMSHAPE_VERDICT_INVALID) {
      analysis_.report_check(request, [](std::string_view text) { std::cout << text; });
      return;
    }

    Ort::IoBinding binding(session_);
    for (size_t i = 0; i < shapes.size(); ++i) {
      const symshape_value_info& input = analysis_.input(i);
      const int64_t bytes = std::accumulate(shapes[i].begin(), shapes[i].end(), int64_t{1}, std::multiplies()) *
                            symshape_dtype_describe(input.type->dtype).bits / 8;
      binding.BindInput(input.name, tensor(shapes[i], input.type->dtype, bytes));
    }
    for (size_t i = 0; i < scratch_.buffers.size(); ++i) {
      const symshape_buffer& output = scratch_.buffers[i];
      const char* name = analysis_.output(i).name;
      // The runtime insists on the exact shape, so it allocates an output whose size depends on data.
      if (output.exact == 0 || output.bytes < 0) {
        binding.BindOutput(name, memory_);
        continue;
      }
      binding.BindOutput(name, tensor({output.shape, output.shape + output.rank}, output.dtype, output.bytes));
      std::cout << "allocated " << output.bytes << " bytes for " << name << "\n";
    }
    session_.Run(Ort::RunOptions(), binding);
    std::cout << "ran\n";
    buffers_.clear();
  }

 private:
  // symshape numbers its dtypes as ONNX does.
  Ort::Value tensor(const Shape& shape, symshape_dtype dtype, size_t bytes) {
    return Ort::Value::CreateTensor(memory_, buffers_.emplace_back(bytes).data(), bytes, shape.data(), shape.size(),
                                    static_cast<ONNXTensorElementDataType>(dtype));
  }

  symshape::Analysis analysis_;
  symshape::Plan plan_;
  symshape::Plan::Scratch scratch_;  // a server with several threads has one for each
  Ort::Env environment_;
  Ort::Session session_;
  Ort::MemoryInfo memory_ = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeCPU);
  std::vector<std::vector<std::byte>> buffers_;
};

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 3) throw std::invalid_argument("usage: serve_onnxruntime MODEL.onnx SHAPE[,SHAPE...]...");
  Server server(argv[1]);
  for (int i = 2; i < argc; ++i) server.serve(parse_request(argv[i]));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 2;
}
