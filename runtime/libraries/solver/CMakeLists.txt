# cuSOLVER. All of its functions are stubs.

cuferry_library(cusolver BACKEND cpu)
cuferry_library(cusolver BACKEND hip
  HEADERS cusolverDn.h cusolverMg.h cusolverRf.h cusolverSp.h cusolverSp_LOWLEVEL_PREVIEW.h cusolver_common.h)
