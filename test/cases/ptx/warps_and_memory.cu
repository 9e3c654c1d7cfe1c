// nvcc: -arch=sm_90
// Warp, matrix, memory and atomic instructions give the bits that an H200 gives.
#include "recorded.cuh"

#define SOME_LANES "setp.lt.s32 q, b, 0; vote.sync.ballot.b32 t0, q, -1; "
#define FOLD "mov.b64 D, {t0, t1}; mad.lo.u32 d, t2, 5, t3; mul.lo.u32 d, d, 3"
// Gives each lane a row of 16 bytes at s.
#define FILL_ROWS \
  "mov.u32 t0, %%laneid; mad.lo.u32 s, t0, 16, s; st.shared.v4.u32 [s], {r0, r1, r2, r3}; bar.warp.sync -1; "
#define READ_ROWS "bar.warp.sync -1; ld.shared.v4.u32 {t0, t1, t2, t3}, [s]; " FOLD
#define COPY_SOURCE "not.b64 T, A; st.v2.u64 [g], {T, A}; membar.gl; rem.u32 b, b, 17; setp.gt.u32 q, b, 8; "

// The factors have few bits, so that the sums are exact in any order.
#define KEEP_IN(r, keep, set) "lop3.b32 " #r ", " #r ", " #keep ", " #set ", 0xea; "
#define KEEP(k, s) KEEP_IN(r0, k, s) KEEP_IN(r1, k, s) KEEP_IN(r2, k, s) KEEP_IN(r3, k, s) KEEP_IN(r4, k, s) KEEP_IN(r5, k, s)
#define HALVES KEEP(0x86008600, 0x38003800)
#define DOUBLES "cvt.rn.f64.s16 A, x; cvt.rn.f64.s16 B, y; cvt.rn.f64.s16 C, z; "
#define START "mov.f32 f, 100.0; mov.f32 t0, 300.0; "
#define MMA "mma.sync.aligned."
#define T4 "{t0, t1, t2, t3}, "
#define T8 "{t0, t1, t2, t3, a, b, c, s}, "
#define FOLD8 "mad.lo.u32 t0, a, 7, t0; mad.lo.u32 t1, b, 9, t1; mad.lo.u32 t2, c, 11, t2; mad.lo.u32 t3, s, 13, t3; " FOLD
#define SP "mma.sp::ordered_metadata.sync.aligned."
#define B4 "{r2, r3, r4, r5}, "
#define SPARSE_FLOATS "{f, t0, t0, f}, t3, "
// Of each four elements, one of the first two and one of the last two; of each two tf32, either.
#define METADATA "lop3.b32 t3, a, 0x55555555, 0x88888888, 0xea; "
#define TF32_METADATA "and.b32 t3, a, 0x11111111; mad.lo.u32 t3, t3, 10, 0x44444444; "
#define A4 "{r0, r1, r2, r3}, "
#define A2 "{r0, r1}, "
#define B2 "{r4, r5}, "
#define B1 "{r4}, "
#define FLOATS "{f, f, t0, t0}; "

__device__ __forceinline__ void run_case(int line, Thread& thread) {
  switch (line) {
    CASE(0xe9de17ef, small, "shfl.sync.up.b32 d|p, a, b, 0, -1")
    CASE(0xae6a74a8, small, "shfl.sync.up.b32 d|p, a, b, 31, -1")
    CASE(0x7b7ebec0, small, "shfl.sync.up.b32 d|p, a, b, 0x181f, -1")
    CASE(0x5840b82b, small, "shfl.sync.up.b32 d|p, a, b, 0x1800, -1")
    CASE(0x6e1a9657, small, "shfl.sync.up.b32 d|p, a, b, 0x1c02, -1")
    CASE(0x61426966, small, "shfl.sync.down.b32 d|p, a, b, 0, -1")
    CASE(0xa973abe4, small, "shfl.sync.down.b32 d|p, a, b, 31, -1")
    CASE(0x6b63e773, small, "shfl.sync.down.b32 d|p, a, b, 0x181f, -1")
    CASE(0xfa5811a4, small, "shfl.sync.down.b32 d|p, a, b, 0x1800, -1")
    CASE(0xbd9075a4, small, "shfl.sync.down.b32 d|p, a, b, 0x1c02, -1")
    CASE(0xc1103709, small, "shfl.sync.bfly.b32 d|p, a, b, 0, -1")
    CASE(0x1538ffe0, small, "shfl.sync.bfly.b32 d|p, a, b, 31, -1")
    CASE(0x852317dd, small, "shfl.sync.bfly.b32 d|p, a, b, 0x181f, -1")
    CASE(0x439f37ee, small, "shfl.sync.bfly.b32 d|p, a, b, 0x1800, -1")
    CASE(0x098cdd68, small, "shfl.sync.bfly.b32 d|p, a, b, 0x1c02, -1")
    CASE(0xac431dd4, small, "shfl.sync.idx.b32 d|p, a, b, 0, -1")
    CASE(0x78eb79ee, small, "shfl.sync.idx.b32 d|p, a, b, 31, -1")
    CASE(0x68f1a108, small, "shfl.sync.idx.b32 d|p, a, b, 0x181f, -1")
    CASE(0x22c9f195, small, "shfl.sync.idx.b32 d|p, a, b, 0x1800, -1")
    CASE(0xbf871f81, small, "shfl.sync.idx.b32 d|p, a, b, 0x1c02, -1")
    CASE(0x6b0d156b, ints, "shfl.sync.up.b32 d|p, a, b, c, -1")
    CASE(0x5090d8ac, ints, "shfl.sync.down.b32 d|p, a, b, c, -1")
    CASE(0x4d5257bc, ints, "shfl.sync.bfly.b32 d|p, a, b, c, -1")
    CASE(0x4fb24fcc, ints, "shfl.sync.idx.b32 d|p, a, b, c, -1")
    CASE(0xc43c1f2f, ints, "setp.lt.s32 q, a, 0; vote.sync.all.pred p, !q, -1")
    CASE(0xd7a4491b, ints, "setp.lt.s32 q, a, 0; vote.sync.any.pred p, !q, -1")
    CASE(0x728cb254, ints, "setp.lt.s32 q, a, 0; vote.sync.uni.pred p, !q, -1")
    CASE(0xc4c40ada, ints, "setp.lt.s32 q, a, 0; vote.sync.ballot.b32 d, q, -1")
    CASE(0xe3813609, small, "match.any.sync.b32 d, b, -1")
    CASE(0x1b3d6888, ints, "match.any.sync.b64 d, A, -1")
    CASE(0xbfdcf45a, ints, "match.all.sync.b32 d|p, a, -1")
    CASE(0x4bd2d877, ints, "redux.sync.add.u32 d, a, -1")
    CASE(0x768dc5a9, ints, "redux.sync.min.s32 d, a, -1")
    CASE(0x53b1ac4b, ints, "redux.sync.min.u32 d, a, -1")
    CASE(0xc7bd6203, ints, "redux.sync.max.s32 d, a, -1")
    CASE(0x18699bc8, ints, "redux.sync.max.u32 d, a, -1")
    CASE(0xb4bfaee9, ints, "redux.sync.and.b32 d, a, -1")
    CASE(0x958dd2ae, ints, "redux.sync.or.b32 d, a, -1")
    CASE(0xac0fcdd5, ints, "redux.sync.xor.b32 d, a, -1")
    CASE(0xbc117a56, ints, SOME_LANES "@q redux.sync.add.s32 d, a, t0")
    CASE(0x80c97663, ints, SOME_LANES "@q redux.sync.max.s32 d, a, t0")
    CASE(0xf35564de, ints, SOME_LANES "@q match.all.sync.b32 d|p, a, t0")
    CASE(0xa8c654e3, ints, SOME_LANES "@q vote.sync.ballot.b32 d, q, t0")
    CASE(0x0172ee19, ints, "elect.sync d|p, -1")
    CASE(0xce4cd8ea, ints, "activemask.b32 d")
    CASE(0xaf4eefe0, ints, "mov.u32 d, %%laneid")
    CASE(0xd292218b, ints, "mov.u32 d, %%lanemask_eq")
    CASE(0xa82cc5a6, ints, "mov.u32 d, %%lanemask_lt")
    CASE(0xb3906885, ints, "mov.u32 d, %%lanemask_le")
    CASE(0x2c40b912, ints, "mov.u32 d, %%lanemask_gt")
    CASE(0x7d26ca80, ints, "mov.u32 d, %%lanemask_ge")
    CASE(0x8282d8c6, ints, "mov.u32 d, %%tid.x")
    CASE(0x7cf11a32, ints, "mov.u32 d, %%ntid.x")
    CASE(0x1fd76fa1, ints, "mov.u32 d, %%ctaid.x")
    CASE(0x47eefaaa, ints, "mov.u32 d, %%nctaid.y")
    CASE(0xbde35d33, ints, "mov.u32 d, %%cluster_nctarank")
    CASE(0xbf5ede43, ints, "mov.u32 d, %%cluster_ctarank")
    CASE(0x1fd76fa1, ints, "mov.u32 d, %%clusterid.x")
    CASE(0xfed9eb3a, ints, "mov.u32 d, %%nclusterid.x")
    CASE(0xbf5ede43, ints, "mov.u32 d, %%dynamic_smem_size")

    CASE(0x865f52a1, ints, FILL_ROWS "ldmatrix.sync.aligned.m8n8.x4.shared.b16 {t0, t1, t2, t3}, [s]; " FOLD)
    CASE(0xd5432825, ints, FILL_ROWS "ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {t0, t1, t2, t3}, [s]; " FOLD)
    CASE(0x5fca4607, ints, FILL_ROWS "ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {d, t1}, [s]; xor.b32 d, d, t1")
    CASE(0x90ee4421, ints, FILL_ROWS "cvt.u64.u32 T, s; cvta.shared.u64 T, T; ldmatrix.sync.aligned.m8n8.x1.b16 {d}, [T]")
    CASE(0x4e4585e0, ints, FILL_ROWS "stmatrix.sync.aligned.m8n8.x2.shared.b16 [s], {r4, r5}; " READ_ROWS)
    CASE(0x0252ef79, ints, FILL_ROWS "stmatrix.sync.aligned.m8n8.x2.trans.shared.b16 [s], {r4, r5}; " READ_ROWS)
    CASE(0x18a74373, ints, "movmatrix.sync.aligned.m8n8.trans.b16 d, a")
    CASE(0x9fc84168, ints, HALVES START MMA "m16n8k16.row.col.f32.f16.f16.f32 " T4 A4 B2 FLOATS FOLD)
    CASE(0x1d293d8f, ints, HALVES START MMA "m16n8k8.row.col.f32.f16.f16.f32 " T4 A2 B1 FLOATS FOLD)
    CASE(0x7d9aac5e, ints, HALVES MMA "m16n8k16.row.col.f16.f16.f16.f16 {t0, t1}, " A4 B2 "{r1, r2}; mov.b64 D, {t0, t1}")
    CASE(0xefd2427b, ints, KEEP(0x80c080c0, 0x3f003f00) START MMA "m16n8k16.row.col.f32.bf16.bf16.f32 " T4 A4 B2 FLOATS FOLD)
    CASE(0x0dc0b2fa, ints, KEEP(0x80e01fff, 0x3f000000) START MMA "m16n8k8.row.col.f32.tf32.tf32.f32 " T4 A4 B2 FLOATS FOLD)
    CASE(0x81a37d05, ints, KEEP(0x80e00000, 0x3f000000) START MMA "m16n8k4.row.col.f32.tf32.tf32.f32 " T4 A2 B1 FLOATS FOLD)
    CASE(0xafc4adfd, ints, KEEP(0x8c8c8c8c, 0x30303030) START MMA "m16n8k32.row.col.f32.e4m3.e4m3.f32 " T4 A4 B2 FLOATS "mov.b32 f, t1")
    CASE(0xbce42cba, ints, MMA "m16n8k32.row.col.s32.s8.u8.s32 " T4 A4 B2 "{a, b, c, r5}; " FOLD)
    CASE(0xeaab2c53, ints, MMA "m16n8k32.row.col.satfinite.s32.s8.s8.s32 " T4 A4 B2 "{a, b, c, r5}; " FOLD)
    CASE(0x2ac64e35, ints, MMA "m16n8k64.row.col.s32.s4.u4.s32 " T4 A4 B2 "{a, b, c, r5}; " FOLD)
    CASE(0x1fc6c6ee, ints, MMA "m16n8k16.row.col.s32.u8.s8.s32 " T4 A2 B1 "{a, b, c, r5}; " FOLD)
    CASE(0x957104f6, ints, MMA "m16n8k256.row.col.s32.b1.b1.s32.and.popc " T4 A4 B2 "{a, b, c, r5}; " FOLD)
    CASE(0x00e946ef, ints, MMA "m8n8k16.row.col.s32.s8.s8.s32 {t0, t1}, {r0}, " B1 "{b, r5}; mov.b64 D, {t0, t1}")
    CASE(0x8eb7c34d, ints, DOUBLES MMA "m8n8k4.row.col.f64.f64.f64.f64 {D, T}, {A}, {B}, {C, A}; add.f64 D, D, T")
    CASE(0x045e7137, ints, METADATA HALVES START SP "m16n8k16.row.col.f32.f16.f16.f32 " T4 A2 B2 SPARSE_FLOATS "3; " FOLD)
    CASE(0xde5ed3f8, ints, METADATA HALVES START SP "m16n8k32.row.col.f32.f16.f16.f32 " T4 A4 B4 SPARSE_FLOATS "1; " FOLD)
    CASE(0x963c5e15, ints, TF32_METADATA KEEP(0x80e00000, 0x3f000000) START SP "m16n8k8.row.col.f32.tf32.tf32.f32 " T4 A2 B2 SPARSE_FLOATS "2; " FOLD)
    CASE(0xb5c79001, ints, TF32_METADATA KEEP(0x80e00000, 0x3f000000) START SP "m16n8k16.row.col.f32.tf32.tf32.f32 " T4 A4 B4 SPARSE_FLOATS "1; " FOLD)
    CASE(0x36bfd9cc, ints, METADATA SP "m16n8k32.row.col.s32.s8.u8.s32 " T4 A2 B2 "{a, b, c, r5}, t3, 1; " FOLD)
    CASE(0x534ed84c, ints, METADATA SP "m16n8k64.row.col.s32.s8.s8.s32 " T4 A4 B4 "{a, b, c, r5}, t3, 0; " FOLD)
    CASE(0x69f459f6, ints, METADATA SP "m16n8k64.row.col.s32.u4.s4.s32 " T4 A2 B2 "{a, b, c, r5}, t3, 1; " FOLD)
    CASE(0x839aaa52, ints, METADATA SP "m16n8k128.row.col.s32.s4.s4.s32 " T4 A4 B4 "{a, b, c, r5}, t3, 0; " FOLD)
    CASE(0x50c68a30, ints, HALVES MMA "m8n8k4.row.col.f16.f16.f16.f16 " T4 A2 B2 "{r2, r3, r1, r0}; " FOLD)
    CASE(0xbab6b653, ints, HALVES START "mov.f32 t1, 7.0; " MMA "m8n8k4.col.row.f32.f16.f16.f32 " T8 A2 B2 "{f, t0, t1, f, t0, t0, f, t1}; " FOLD8)
    CASE(0x6e46b143, ints, HALVES MMA "m8n8k4.row.row.f32.f16.f16.f16 " T8 A2 B2 "{r2, r3, r1, r0}; " FOLD8)

    CASE(0x32c2106b, ints, "st.global.v2.u64 [g], {A, B}; ld.global.s8 d, [g+4]")
    CASE(0xbd241160, ints, "st.global.v2.u64 [g], {A, B}; ld.global.u8 d, [g+4]")
    CASE(0x3a551333, ints, "st.global.v2.u64 [g], {A, B}; ld.global.s16 d, [g+4]")
    CASE(0x5ae45bb9, ints, "st.global.v2.u64 [g], {A, B}; ld.global.cg.u16 d, [g+4]")
    CASE(0x32c2106b, ints, "st.global.v2.u64 [g], {A, B}; ld.global.volatile.s8 d, [g+4]")
    CASE(0xba623ba6, ints, "st.global.v2.u64 [g], {A, B}; ld.global.acquire.gpu.u32 d, [g+4]")
    CASE(0x2ffc22b1, ints, "st.v4.u32 [g], {r0, r1, r2, r3}; ld.v2.u64 {D, T}, [g]; sub.u64 D, D, T")
    CASE(0x2ffc22b1, ints, "st.v4.u32 [g], {r0, r1, r2, r3}; ld.volatile.v2.u64 {D, T}, [g]; sub.u64 D, D, T")
    CASE(0x2ffc22b1, ints, "st.v4.u32 [g], {r0, r1, r2, r3}; ld.relaxed.sys.v2.u64 {D, T}, [g]; sub.u64 D, D, T")
    CASE(0x2ffc22b1, ints, "st.v4.u32 [g], {r0, r1, r2, r3}; ld.cv.v2.u64 {D, T}, [g]; sub.u64 D, D, T")
    CASE(0x6c2c300d, ints, "st.wt.v4.u16 [g+8], {x, y, z, x}; ld.s32 D, [g+12]")
    CASE(0x6c2c300d, ints, "st.cs.v4.u16 [g+8], {x, y, z, x}; ld.s32 D, [g+12]")
    CASE(0x6c2c300d, ints, "st.release.gpu.v4.u16 [g+8], {x, y, z, x}; ld.s32 D, [g+12]")
    CASE(0x6c2c300d, ints, "st.volatile.v4.u16 [g+8], {x, y, z, x}; ld.s32 D, [g+12]")
    CASE(0xa7fc1599, ints, "st.u64 [g], A; st.global.v2.u8 [g+2], {b, c}; ld.global.L1::no_allocate.L2::128B.v4.s8 {t0, t1, t2, t3}, [g]; " FOLD)
    CASE(0x94067ff4, ints, "st.u64 [g], A; createpolicy.fractional.L2::evict_last.b64 T, 1.0; ld.L2::cache_hint.u64 D, [g], T")
    CASE(0x1ac7e32c, ints, "{ .reg .b128 w; mov.b128 w, {A, B}; st.relaxed.gpu.b128 [g], w; ld.b128 w, [g]; mov.b128 {T, D}, w; } not.b64 D, D")
    CASE(0x94067ff4, ints, "st.u64 [g], A; prefetch.global.L2 [g]; membar.gl; fence.acq_rel.cta; fence.sc.sys; ld.u64 D, [g]")
    CASE(0xeac5b906, ints, FILL_ROWS "ld.shared.v2.u32 {t0, t1}, [s+8]; mov.b64 D, {t1, t0}")
    CASE(0x69c9644e, ints, "cvt.u64.u32 T, s; cvta.shared.u64 T, T; isspacep.shared p, T; isspacep.global q, T")
    CASE(0x69c9644e, ints, "cvta.to.global.u64 T, g; cvta.global.u64 T, T; isspacep.global p, T; isspacep.local q, T")
    CASE(0xdcab80e9, ints, "st.u32 [g], a; atom.add.u32 d, [g], b; ld.u32 D, [g]; shl.b64 D, D, 32")
    CASE(0xdaec5cc7, ints, "st.u32 [g], a; atom.min.s32 d, [g], b; ld.u32 D, [g]; shl.b64 D, D, 32")
    CASE(0xd2ee58dc, ints, "st.u32 [g], a; atom.max.u32 d, [g], b; ld.u32 D, [g]; shl.b64 D, D, 32")
    CASE(0x52f5f897, ints, "st.u32 [g], a; atom.inc.u32 d, [g], b; ld.u32 D, [g]; shl.b64 D, D, 32")
    CASE(0x91c2e191, ints, "st.u32 [g], a; atom.dec.u32 d, [g], b; ld.u32 D, [g]; shl.b64 D, D, 32")
    CASE(0xfa55b438, ints, "st.u32 [g], a; atom.and.b32 d, [g], b; ld.u32 D, [g]; shl.b64 D, D, 32")
    CASE(0x985a665f, ints, "st.u32 [g], a; atom.or.b32 d, [g], b; ld.u32 D, [g]; shl.b64 D, D, 32")
    CASE(0xd343787e, ints, "st.u32 [g], a; atom.xor.b32 d, [g], b; ld.u32 D, [g]; shl.b64 D, D, 32")
    CASE(0xf70e1d72, ints, "st.u32 [g], a; atom.exch.b32 d, [g], b; ld.u32 D, [g]; shl.b64 D, D, 32")
    CASE(0x589cea73, ints, "st.u64 [g], A; red.release.gpu.global.add.u64 [g], B; ld.u64 D, [g]")
    CASE(0xdcd0fec9, ints, "st.u64 [g], A; red.release.gpu.global.min.u64 [g], B; ld.u64 D, [g]")
    CASE(0x319c56f3, ints, "st.u64 [g], A; red.release.gpu.global.max.s64 [g], B; ld.u64 D, [g]")
    CASE(0xb0c3bc01, ints, "st.u32 [g], a; atom.acq_rel.sys.cas.b32 d, [g], b, c; ld.u32 D, [g]; shl.b64 D, D, 32")
    CASE(0x1acb21e9, ints, "st.u16 [g], x; atom.cas.b16 h, [g], y, z; ld.u16 d, [g]")
    CASE(0xf46aa916, ints, FILL_ROWS "atom.shared.cta.add.u32 d, [s+4], c; ld.shared.u64 D, [s]")
    CASE(0x7b02c657, f64, "st.f64 [g], A; red.add.f64 [g], B; ld.f64 F, [g]")
    CASE(0xcfc65d70, ints, KEEP(0x87ffffff, 0x38000000) "st.v2.f32 [g], {r0, r1}; red.global.add.v2.f32 [g], {r2, r3}; ld.u64 D, [g]")
    CASE(0x0666b3ef, ints, KEEP(0xbfffbfff, 0) "st.u32 [g], r0; atom.add.noftz.f16x2 t0, [g], r1; ld.u32 d, [g]; add.u32 d, d, t0")
    CASE(0xbd5afdc7, ints, KEEP(0x87ff87ff, 0x38003800) "st.u32 [g], r0; red.add.noftz.bf16x2 [g], r1; ld.u32 d, [g]")
    CASE(0xc4c9e8af, small, FILL_ROWS COPY_SOURCE "cp.async.ca.shared.global [s], [g], 4; cp.async.wait_all; " READ_ROWS)
    CASE(0x22adfd25, small, FILL_ROWS COPY_SOURCE "cp.async.ca.shared.global [s], [g], 8; cp.async.wait_all; " READ_ROWS)
    CASE(0x7d2635c9, small, FILL_ROWS COPY_SOURCE "cp.async.ca.shared.global [s], [g], 16; cp.async.wait_all; " READ_ROWS)
    CASE(0x34e36dd3, small, FILL_ROWS COPY_SOURCE "cp.async.cg.shared.global [s], [g], 16, b; cp.async.wait_all; " READ_ROWS)
    CASE(0x3ec81bd4, small, FILL_ROWS COPY_SOURCE "cp.async.cg.shared.global [s], [g], 16, q; cp.async.wait_all; " READ_ROWS)
  }
}
