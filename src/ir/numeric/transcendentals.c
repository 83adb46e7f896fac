#include "ir/numeric/transcendentals.h"

#include <math.h>

#include "ir/spirv.h"

#define PI 3.14159265358979323846
#define LN_2 0.69314718055994530942
#define ONE_TURN 6.2832 /* with room for the way that shaders round it */

enum {
    SERIES_TERMS = 24,
    MAX_EXPONENT = 200 /* past the range of a float */
};

static double power_of_two(double x)
{
    if (!(fabs(x) < MAX_EXPONENT))
        return NAN;
    double whole = rint(x);
    double rest = (x - whole) * LN_2;
    double sum = 1;
    for (int n = SERIES_TERMS; n > 0; n--)
        sum = 1 + sum * rest / n;
    return ldexp(sum, (int)whole);
}

/* x + x s / 3 + x s^2 / 5 + ..., which is atanh(x) for s = x^2, and atan(x) for s = -x^2. */
static double odd_series(double x, double s)
{
    double sum = 0;
    for (int n = SERIES_TERMS; n >= 0; n--)
        sum = 1.0 / (2 * n + 1) + sum * s;
    return x * sum;
}

static double binary_logarithm(double x)
{
    if (x <= 0)
        return NAN;
    int exponent = 0;
    double near_one = frexp(x, &exponent);
    if (near_one < 0.75) {
        near_one *= 2;
        exponent--;
    }
    double ratio = (near_one - 1) / (near_one + 1);
    return exponent + 2 * odd_series(ratio, ratio * ratio) / LN_2;
}

/* The sine of `angle` plus so many quarter turns. */
static double sine(double angle, int quarters)
{
    if (fabs(angle) > ONE_TURN)
        return NAN;
    /* Pi / 2 in two parts, so that a rest near zero keeps its digits. */
    const double high = 0x1.921fb544p+0;
    const double low = 0x1.0b4611a626331p-34;
    double whole = rint(angle / high);
    double rest = angle - whole * high - whole * low;
    unsigned quadrant = (unsigned)((int)whole + quarters) % 4;
    int is_sine = quadrant % 2 == 0;
    double sum = 1;
    for (int n = SERIES_TERMS + is_sine; n > 1; n -= 2)
        sum = 1 - sum * rest * rest / (n * (n - 1));
    return (quadrant < 2 ? sum : -sum) * (is_sine ? rest : 1);
}

static double arc_tangent(double y, double x)
{
    /* Along the negative axis, drivers differ on whether the sign of a zero picks pi or -pi. */
    if (y == 0 && x <= 0)
        return NAN;
    /* Halving the angle twice brings it within the series' reach. */
    double run = fabs(x);
    for (int i = 0; i < 2; i++)
        run += sqrt(run * run + y * y);
    double slope = y / run;
    double angle = 4 * odd_series(slope, -slope * slope);
    return x < 0 ? copysign(PI, y) - angle : angle;
}

/* The other leg of a right triangle whose hypotenuse is 1. */
static double other_leg(double leg)
{
    return fabs(leg) <= 1 ? sqrt((1 - leg) * (1 + leg)) : NAN;
}

double ir_transcendental(uint32_t op, double a, double b)
{
    switch (op) {
    case IR_GLSL(Exp2):
        return power_of_two(a);
    case IR_GLSL(Exp):
        return power_of_two(a / LN_2);
    case IR_GLSL(Log2):
        return binary_logarithm(a);
    case IR_GLSL(Log):
        return binary_logarithm(a) * LN_2;
    case IR_GLSL(Pow):
        return a == 0 && b > 0 ? 0 : power_of_two(b * binary_logarithm(a));
    case IR_GLSL(Sin):
        return sine(a, 0);
    case IR_GLSL(Cos):
        return sine(a, 1);
    case IR_GLSL(Tan):
        return sine(a, 0) / sine(a, 1);
    case IR_GLSL(Asin):
        return arc_tangent(a, other_leg(a));
    case IR_GLSL(Acos):
        return a == -1 ? PI : arc_tangent(other_leg(a), a);
    case IR_GLSL(Atan):
        return arc_tangent(a, 1);
    case IR_GLSL(Atan2):
        return arc_tangent(a, b);
    case IR_GLSL(Radians):
        return a * (PI / 180);
    case IR_GLSL(Degrees):
        return a * (180 / PI);
    default:
        return NAN;
    }
}
