// nvcc: -I/usr/include/opencv4 -lopencv_core
#include <opencv2/core.hpp>
#include <opencv2/core/cuda.hpp>
#include <opencv2/core/cuda_stream_accessor.hpp>
#include <opencv2/core/hal/intrin.hpp>

#include "check.cuh"

__global__ void corner(float *out, cv::cuda::PtrStepSzf image) { *out = image(image.rows - 1, image.cols - 1); }

int main() {
  float *pixels;
  cudaMallocManaged(&pixels, 4 * sizeof(float));
  cv::Mat image(2, 2, CV_32F, pixels);
  image = cv::Mat::eye(2, 2, CV_32F) * 3;
  HOLDS(cv::determinant(image) == 9 && cv::saturate_cast<uchar>(300.0f) == 255 && cvRound(2.5) == 2);
  HOLDS(cv::v_reduce_sum(cv::v_load(pixels)) == 6);
  HOLDS(result_of(corner, cv::cuda::PtrStepSzf(2, 2, pixels, image.step)) == 3);
  return verdict();
}
