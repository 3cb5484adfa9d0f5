#include "base/dispatch.h"
#include "pose/kernel_job.h"
#include "pose/palettes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pose/kernels.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#if BUNSHIN_SIMD_TARGET
#include "pose/crowd-inl.h"
#include "pose/single-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bunshin::detail::HWY_NAMESPACE {

void pose_kernel(const KernelJob& job) { job.singly ? pose_singly(job) : pose_crowd(job); }

}  // namespace bunshin::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace bunshin::detail {

Kernel find_kernel(Simd simd) { return choose_build<Kernel>(simd, nullptr, BUNSHIN_BUILDS(pose_kernel)); }

void finish_streaming() { hwy::FlushStream(); }

}  // namespace bunshin::detail
#endif
