// The operations of a program, in Highway. Min, Max and MulAdd are avoided, since their results differ between targets.
#include <bit>
#include <cstring>

#include "formula/program.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formula/kernels.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace spritebake::formula::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::ScalableTag<float>;
using BitsTag = hn::RebindToUnsigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Bits = hn::Vec<BitsTag>;

constexpr size_t lanes = hn::MaxLanes(FloatTag());
constexpr uint32_t x_stride = 0x9E3779B1;
constexpr uint32_t y_stride = 0x7FEB352D;

HWY_INLINE Floats all(float value) { return hn::Set(FloatTag(), value); }
HWY_INLINE Bits bits(uint32_t value) { return hn::Set(BitsTag(), value); }
HWY_INLINE Floats truth(hn::Mask<FloatTag> holds) { return hn::IfThenElseZero(holds, all(1)); }
HWY_INLINE Floats lesser(Floats a, Floats b) { return hn::IfThenElse(b < a, b, a); }

/// Targets convert what is huge or no number to different integers, so that becomes 0 first.
HWY_INLINE Floats in_range(Floats value) { return hn::IfThenElseZero(hn::Abs(value) < all(0x1p30F), value); }
HWY_INLINE Bits whole(Floats value) {
  return hn::BitCast(BitsTag(), hn::ConvertTo(hn::RebindToSigned<FloatTag>(), value));
}
HWY_INLINE Floats wrapped(Floats value, Floats period) { return value - period * hn::Floor(value / period); }

/// The high bits are the well mixed ones.
HWY_INLINE Bits scramble(Bits value) {
  value = value * bits(0x846CA68B);
  return hn::Xor(value, hn::ShiftRight<15>(value)) * bits(0x2C1B3C6D);
}

/// Taylor's series on a quarter turn, where its error is below a float's.
HWY_INLINE Floats sine(Floats degrees) {
  const Floats turn = wrapped(in_range(degrees), all(360));
  const auto is_negative = turn > all(180);
  const Floats half = hn::IfThenElse(is_negative, turn - all(180), turn);
  const Floats quarter = lesser(half, all(180) - half);
  const Floats radians = quarter * all(0.017453292519943295F);
  const Floats square = radians * radians;
  Floats sum = all(1);
  for (const float divisor : {156.F, 110.F, 72.F, 42.F, 20.F, 6.F}) sum = all(1) - sum * square * all(1 / divisor);
  Floats result = lesser(radians * sum, all(1));
  result = hn::IfThenElse(quarter == all(30), all(0.5F), hn::IfThenElse(quarter == all(90), all(1), result));
  return hn::IfThenElse(is_negative, hn::Neg(result), result);
}

HWY_INLINE Floats random_at(Floats x, Floats y, Bits seed) {
  const Bits column = whole(hn::Floor(in_range(x))) * bits(x_stride);
  const Bits row = whole(hn::Floor(in_range(y))) * bits(y_stride);
  const Bits mixed = scramble(hn::Xor(scramble(column + seed), row));
  return hn::ConvertTo(FloatTag(), hn::BitCast(hn::RebindToSigned<FloatTag>(), hn::ShiftRight<8>(mixed))) *
         all(0x1p-24F);
}

/// The slope along one of eight gradients, none of which follows an axis. Their length is the root of 2, which makes
/// the noise span -1 to 1.
HWY_INLINE Floats slope(Bits hash, Floats dx, Floats dy) {
  const auto signed_by = [](Floats value, Bits sign) {
    return hn::Xor(value, hn::BitCast(FloatTag(), hn::And(sign, bits(0x80000000))));
  };
  const auto is_steep = hn::RebindMask(FloatTag(), hn::TestBit(hash, bits(1U << 29)));
  return signed_by(hn::IfThenElse(is_steep, dy, dx), hash) * all(1.306563F) +
         signed_by(hn::IfThenElse(is_steep, dx, dy), hn::ShiftLeft<1>(hash)) * all(0.5411961F);
}

/// The two lattice lines around a coordinate, as their shares of a corner's hash.
struct Between {
  Bits low;
  Bits high;
  Floats offset;
};

/// Perlin's quintic.
HWY_INLINE Floats eased(Floats t) { return t * t * t * (t * (t * all(6) - all(15)) + all(10)); }

HWY_INLINE Between between(Floats coordinate, uint32_t stride, int period) {
  coordinate = in_range(coordinate);
  const Floats line = hn::Floor(coordinate);
  const Floats t = coordinate - line;
  if (period == 0) {
    const Bits low = whole(line) * bits(stride);
    return {low, low + bits(stride), t};
  }
  const Floats lines = all(static_cast<float>(period));
  return {whole(wrapped(line, lines)) * bits(stride), whole(wrapped(line + all(1), lines)) * bits(stride), t};
}

/// Ken Perlin's "Improving Noise" in two dimensions, with a hash in place of the permutation table. It takes two passes
/// because short loops let the processor overlap their turns, where one long chain of products would stall it.
HWY_INLINE void perlin_row(const float* xs, const float* ys, float* out, size_t count, Bits seed, Size period) {
  // Plain values, since g++ on Arm cannot construct a struct of vectors.
  alignas(Row) uint32_t hashes[4][row_length];
  Row dxs;
  Row dys;
  for (size_t i = 0; i < count; i += lanes) {
    const Between x = between(hn::Load(FloatTag(), xs + i), x_stride, period.w);
    const Between y = between(hn::Load(FloatTag(), ys + i), y_stride, period.h);
    const auto hash = [&](size_t corner, Bits column, Bits row) {
      hn::Store(scramble(hn::Xor(column + seed, row)), BitsTag(), &hashes[corner][i]);
    };
    hash(0, x.low, y.low);
    hash(1, x.high, y.low);
    hash(2, x.low, y.high);
    hash(3, x.high, y.high);
    hn::Store(x.offset, FloatTag(), &dxs.values[i]);
    hn::Store(y.offset, FloatTag(), &dys.values[i]);
  }
  for (size_t i = 0; i < count; i += lanes) {
    const Floats dx = hn::Load(FloatTag(), &dxs.values[i]);
    const Floats dy = hn::Load(FloatTag(), &dys.values[i]);
    const auto along = [&](size_t corner, Floats down) {
      const Floats left = slope(hn::Load(BitsTag(), &hashes[corner][i]), dx, down);
      return left + (slope(hn::Load(BitsTag(), &hashes[corner + 1][i]), dx - all(1), down) - left) * eased(dx);
    };
    const Floats top = along(0, dy);
    hn::Store(top + (along(2, dy - all(1)) - top) * eased(dy), FloatTag(), out + i);
  }
}

}  // namespace

void run_kernel(const Instruction& instruction, Row* rows, size_t count) {
  float* const out = rows[instruction.output].values.data();
  const auto [a_row, b_row, c_row] = instruction.inputs;
  const float* const first = rows[a_row].values.data();
  const float* const second = rows[b_row].values.data();
  const float* const third = rows[c_row].values.data();
  const auto each = [&](auto operation) {
    for (size_t i = 0; i < count; i += lanes) {
      const FloatTag tag;
      hn::Store(operation(hn::Load(tag, first + i), hn::Load(tag, second + i), hn::Load(tag, third + i)), tag, out + i);
    }
  };
  using F = Floats;
  const Bits argument = bits(instruction.argument);
  const Size period = instruction.period;
  switch (instruction.op) {
    case Op::x:
    case Op::y: return;
    case Op::constant: return each([&](F, F, F) { return hn::BitCast(FloatTag(), argument); });
    case Op::add: return each([](F a, F b, F) { return a + b; });
    case Op::subtract: return each([](F a, F b, F) { return a - b; });
    case Op::multiply: return each([](F a, F b, F) { return a * b; });
    case Op::divide: return each([](F a, F b, F) { return hn::IfThenZeroElse(b == all(0), a / b); });
    case Op::min: return each([](F a, F b, F) { return lesser(a, b); });
    case Op::max: return each([](F a, F b, F) { return hn::IfThenElse(a < b, b, a); });
    case Op::less: return each([](F a, F b, F) { return truth(a < b); });
    case Op::less_or_equal: return each([](F a, F b, F) { return truth(hn::Or(a < b, a == b)); });
    case Op::equal: return each([](F a, F b, F) { return truth(a == b); });
    case Op::select: return each([](F a, F b, F c) { return hn::IfThenElse(a == all(0), c, b); });
    case Op::floor:
      return each([](F a, F, F) { return hn::IfThenElse(hn::Abs(a) < all(0x1p23F), hn::Floor(in_range(a)), a); });
    case Op::abs: return each([](F a, F, F) { return hn::Abs(a); });
    case Op::sqrt: return each([](F a, F, F) { return hn::Sqrt(hn::IfThenElseZero(a > all(0), a)); });
    case Op::sin: return each([](F a, F, F) { return sine(a); });
    case Op::random: return each([&](F a, F b, F) { return random_at(a, b, argument); });
    case Op::perlin:
      if (period == Size{}) return perlin_row(first, second, out, count, argument, {});
      return perlin_row(first, second, out, count, argument, period);
  }
}

void pack_kernel(const std::array<uint32_t, 4>& channels, const Row* rows, std::span<Rgba> out) {
  alignas(Row) uint32_t pixels[row_length];
  for (size_t i = 0; i < row_length; i += lanes) {
    const auto byte = [&](size_t channel) {
      const Floats value = hn::Load(FloatTag(), &rows[channels[channel]].values[i]);
      return whole(lesser(hn::IfThenElseZero(value > all(0), value), all(255)) + all(0.5F));
    };
    const Bits pixel = byte(0) + hn::ShiftLeft<8>(byte(1)) + hn::ShiftLeft<16>(byte(2)) + hn::ShiftLeft<24>(byte(3));
    hn::Store(pixel, BitsTag(), pixels + i);
  }
  std::memcpy(out.data(), pixels, out.size_bytes());
}

}  // namespace spritebake::formula::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spritebake::formula {

HWY_EXPORT(run_kernel);
HWY_EXPORT(pack_kernel);

void run(const Instruction& instruction, Row* rows, size_t count) {
  HWY_DYNAMIC_DISPATCH(run_kernel)(instruction, rows, count);
}

void pack(const std::array<uint32_t, 4>& channels, const Row* rows, std::span<Rgba> out) {
  HWY_DYNAMIC_DISPATCH(pack_kernel)(channels, rows, out);
}

}  // namespace spritebake::formula
#endif
