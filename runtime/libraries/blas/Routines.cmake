# cuBLAS's numerical routines. A row gives the function of checks.hpp that takes them, their names less "cublas", and
# their parameters after the handle: T is the element, R its real type, and I is int, or int64_t in the twin that ends
# in _64. V2 marks those that are exported with _v2, because cublas.h has the name.

set(x "const T* x, I incx")
set(y "const T* y, I incy")
set(new_x "T* x, I incx")
set(new_y "T* y, I incy")
set(alpha "const T* alpha")
set(beta "const T* beta")
set(A "const T* A, I lda")
set(B "const T* B, I ldb")
set(C "T* C, I ldc")
set(uplo "cublasFillMode_t uplo")
set(trans "cublasOperation_t trans")
set(side "cublasSideMode_t side")
set(triangle "${uplo}, ${trans}, cublasDiagType_t diag")
set(two_operations "cublasOperation_t transa, cublasOperation_t transb")

# Level 1
blas(reduction "Snrm2 Dnrm2 Scnrm2 Dznrm2 Sasum Dasum Scasum Dzasum" "I n, ${x}, R* result" V2)
blas(extremum "Isamax Idamax Icamax Izamax Isamin Idamin Icamin Izamin" "I n, ${x}, I* result" V2)
blas(dot "Sdot Ddot Cdotu Cdotc Zdotu Zdotc" "I n, ${x}, ${y}, T* result" V2)
blas(scal<Scalar> "Sscal Dscal Cscal Zscal" "I n, ${alpha}, ${new_x}" V2)
blas(scal<RealScalar> "Csscal Zdscal" "I n, const R* alpha, ${new_x}" V2)
blas(axpy "Saxpy Daxpy Caxpy Zaxpy" "I n, ${alpha}, ${x}, ${new_y}" V2)
blas(copy "Scopy Dcopy Ccopy Zcopy" "I n, ${x}, ${new_y}" V2)
blas(copy "Sswap Dswap Cswap Zswap" "I n, ${new_x}, ${new_y}" V2)
blas(rot<Scalar> "Srot Drot Crot Zrot" "I n, ${new_x}, ${new_y}, const R* c, const T* s" V2)
blas(rot<RealScalar> "Csrot Zdrot" "I n, ${new_x}, ${new_y}, const R* c, const R* s" V2)
blas(rotg "Srotg Drotg Crotg Zrotg" "T* a, T* b, R* c, T* s" V2 NO_64)
blas(rotm "Srotm Drotm" "I n, ${new_x}, ${new_y}, const T* param" V2)
blas(rotmg "Srotmg Drotmg" "T* d1, T* d2, T* x1, const T* y1, T* param" V2 NO_64)

set(x_ex "void* x, cudaDataType xType, I incx")
set(y_ex "void* y, cudaDataType yType, I incy")
set(result_ex "void* result, cudaDataType resultType, cudaDataType executionType")
set(alpha_ex "const void* alpha, cudaDataType alphaType")
blas(nrm2_ex Nrm2Ex "I n, const ${x_ex}, ${result_ex}")
blas(dot_ex "DotEx DotcEx" "I n, const ${x_ex}, const ${y_ex}, ${result_ex}")
blas(scal_ex ScalEx "I n, ${alpha_ex}, ${x_ex}, cudaDataType executionType")
blas(axpy_ex AxpyEx "I n, ${alpha_ex}, const ${x_ex}, ${y_ex}, cudaDataType executionType")

# Level 2
set(into_y "${x}, ${beta}, ${new_y}")
blas(gemv "Sgemv Dgemv Cgemv Zgemv" "${trans}, I m, I n, ${alpha}, ${A}, ${into_y}" V2)
blas(gbmv "Sgbmv Dgbmv Cgbmv Zgbmv" "${trans}, I m, I n, I kl, I ku, ${alpha}, ${A}, ${into_y}" V2)
blas(symv "Ssymv Dsymv Csymv Zsymv Chemv Zhemv" "${uplo}, I n, ${alpha}, ${A}, ${into_y}" V2)
blas(sbmv "Ssbmv Dsbmv Chbmv Zhbmv" "${uplo}, I n, I k, ${alpha}, ${A}, ${into_y}" V2)
blas(spmv "Sspmv Dspmv Chpmv Zhpmv" "${uplo}, I n, ${alpha}, const T* AP, ${into_y}" V2)
blas(trmv "Strmv Dtrmv Ctrmv Ztrmv Strsv Dtrsv Ctrsv Ztrsv" "${triangle}, I n, ${A}, ${new_x}" V2)
blas(tbmv "Stbmv Dtbmv Ctbmv Ztbmv Stbsv Dtbsv Ctbsv Ztbsv" "${triangle}, I n, I k, ${A}, ${new_x}" V2)
blas(tpmv "Stpmv Dtpmv Ctpmv Ztpmv Stpsv Dtpsv Ctpsv Ztpsv" "${triangle}, I n, const T* AP, ${new_x}" V2)
blas(ger "Sger Dger Cgeru Cgerc Zgeru Zgerc" "I m, I n, ${alpha}, ${x}, ${y}, T* A, I lda" V2)
blas(syr<Scalar> "Ssyr Dsyr Csyr Zsyr" "${uplo}, I n, ${alpha}, ${x}, T* A, I lda" V2)
blas(syr<RealScalar> "Cher Zher" "${uplo}, I n, const R* alpha, ${x}, T* A, I lda" V2)
blas(spr "Sspr Dspr Chpr Zhpr" "${uplo}, I n, const R* alpha, ${x}, T* AP" V2)
blas(syr2 "Ssyr2 Dsyr2 Csyr2 Zsyr2 Cher2 Zher2" "${uplo}, I n, ${alpha}, ${x}, ${y}, T* A, I lda" V2)
blas(spr2 "Sspr2 Dspr2 Chpr2 Zhpr2" "${uplo}, I n, ${alpha}, ${x}, ${y}, T* AP" V2)
blas(gemv_batched "SgemvBatched DgemvBatched CgemvBatched ZgemvBatched" "${trans}, I m, I n, ${alpha},
  const T* const* A, I lda, const T* const* x, I incx, ${beta}, T* const* y, I incy, I count")
blas(gemv_strided "SgemvStridedBatched DgemvStridedBatched CgemvStridedBatched ZgemvStridedBatched" "${trans}, I m, I n,
  ${alpha}, ${A}, long long strideA, ${x}, long long stridex, ${beta}, ${new_y}, long long stridey, I count")

# Level 3
set(gemm "${two_operations}, I m, I n, I k")
set(rank "${uplo}, ${trans}, I n, I k")
blas(gemm "Sgemm Dgemm Cgemm Zgemm" "${gemm}, ${alpha}, ${A}, ${B}, ${beta}, ${C}" V2)
blas(gemm "Hgemm Cgemm3m Zgemm3m" "${gemm}, ${alpha}, ${A}, ${B}, ${beta}, ${C}")
blas(gemm_batched "HgemmBatched SgemmBatched DgemmBatched CgemmBatched Cgemm3mBatched ZgemmBatched" "${gemm}, ${alpha},
  const T* const* A, I lda, const T* const* B, I ldb, ${beta}, T* const* C, I ldc, I count")
blas(gemm_strided "HgemmStridedBatched SgemmStridedBatched DgemmStridedBatched CgemmStridedBatched \
Cgemm3mStridedBatched ZgemmStridedBatched" "${gemm}, ${alpha}, ${A}, long long strideA, ${B}, long long strideB,
  ${beta}, ${C}, long long strideC, I count")
blas(symm "Ssymm Dsymm Csymm Zsymm Chemm Zhemm" "${side}, ${uplo}, I m, I n, ${alpha}, ${A}, ${B}, ${beta}, ${C}" V2)
blas(syrk<Scalar> "Ssyrk Dsyrk Csyrk Zsyrk" "${rank}, ${alpha}, ${A}, ${beta}, ${C}" V2)
blas(syrk<RealScalar> "Cherk Zherk" "${rank}, const R* alpha, ${A}, const R* beta, ${C}" V2)
blas(syr2k<Scalar> "Ssyr2k Dsyr2k Csyr2k Zsyr2k" "${rank}, ${alpha}, ${A}, ${B}, ${beta}, ${C}" V2)
blas(syr2k<RealScalar> "Cher2k Zher2k" "${rank}, ${alpha}, ${A}, ${B}, const R* beta, ${C}" V2)
blas(syr2k<Scalar> "Ssyrkx Dsyrkx Csyrkx Zsyrkx" "${rank}, ${alpha}, ${A}, ${B}, ${beta}, ${C}")
blas(syr2k<RealScalar> "Cherkx Zherkx" "${rank}, ${alpha}, ${A}, ${B}, const R* beta, ${C}")
blas(trmm "Strmm Dtrmm Ctrmm Ztrmm" "${side}, ${triangle}, I m, I n, ${alpha}, ${A}, ${B}, ${C}" V2)
blas(trsm "Strsm Dtrsm Ctrsm Ztrsm" "${side}, ${triangle}, I m, I n, ${alpha}, ${A}, T* B, I ldb" V2)
blas(trsm_batched "StrsmBatched DtrsmBatched CtrsmBatched ZtrsmBatched" "${side}, ${triangle}, I m, I n, ${alpha},
  const T* const* A, I lda, T* const* B, I ldb, I count")

set(A_ex "A, cudaDataType Atype, I lda")
set(B_ex "B, cudaDataType Btype, I ldb")
set(C_ex "C, cudaDataType Ctype, I ldc")
set(method "cublasComputeType_t compute, cublasGemmAlgo_t algo")
blas(gemm_single_ex "SgemmEx CgemmEx Cgemm3mEx" "${gemm}, ${alpha}, const void* ${A_ex}, const void* ${B_ex}, ${beta},
  void* ${C_ex}")
blas(gemm_ex GemmEx "${gemm}, const void* alpha, const void* ${A_ex}, const void* ${B_ex}, const void* beta,
  void* ${C_ex}, ${method}")
blas(gemm_batched_ex GemmBatchedEx "${gemm}, const void* alpha, const void* const* ${A_ex}, const void* const* ${B_ex},
  const void* beta, void* const* ${C_ex}, I count, ${method}")
blas(gemm_strided_ex GemmStridedBatchedEx "${gemm}, const void* alpha, const void* ${A_ex}, long long strideA,
  const void* ${B_ex}, long long strideB, const void* beta, void* ${C_ex}, long long strideC, I count, ${method}")

# Beyond BLAS
blas(geam "Sgeam Dgeam Cgeam Zgeam" "${two_operations}, I m, I n, ${alpha}, ${A}, ${beta}, ${B}, ${C}")
blas(dgmm "Sdgmm Ddgmm Cdgmm Zdgmm" "${side}, I m, I n, ${A}, ${x}, ${C}")
blas(tpttr "Stpttr Dtpttr Ctpttr Ztpttr" "${uplo}, I n, const T* AP, T* A, I lda" NO_64)
blas(trttp "Strttp Dtrttp Ctrttp Ztrttp" "${uplo}, I n, ${A}, T* AP" NO_64)
blas(getrf "SgetrfBatched DgetrfBatched CgetrfBatched ZgetrfBatched"
  "I n, T* const* A, I lda, int* pivots, int* infos, I count" NO_64)
blas(getrs "SgetrsBatched DgetrsBatched CgetrsBatched ZgetrsBatched"
  "${trans}, I n, I nrhs, const T* const* A, I lda, const int* pivots, T* const* B, I ldb, int* info, I count" NO_64)
blas(getri "SgetriBatched DgetriBatched CgetriBatched ZgetriBatched"
  "I n, const T* const* A, I lda, const int* pivots, T* const* C, I ldc, int* infos, I count" NO_64)
blas(matinv "SmatinvBatched DmatinvBatched CmatinvBatched ZmatinvBatched"
  "I n, const T* const* A, I lda, T* const* C, I ldc, int* infos, I count" NO_64)
blas(geqrf "SgeqrfBatched DgeqrfBatched CgeqrfBatched ZgeqrfBatched"
  "I m, I n, T* const* A, I lda, T* const* tau, int* info, I count" NO_64)
blas(gels "SgelsBatched DgelsBatched CgelsBatched ZgelsBatched"
  "${trans}, I m, I n, I nrhs, T* const* A, I lda, T* const* C, I ldc, int* info, int* infos, I count" NO_64)
