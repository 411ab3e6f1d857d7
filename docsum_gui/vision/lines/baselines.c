#include "kernel.h"

enum { TERMS = 5 };

typedef struct {
    double left, right, ascent, curve[TERMS];
} Fit;

/* The value at that share of the way from the least to the greatest, by quickselect. It reorders them. */
static double quantile(double *values, int64_t count, double share) {
    const int64_t rank = (int64_t)__builtin_rint((count - 1) * share);
    for (int64_t low = 0, high = count; high - low > 1;) {
        const double pivot = values[(low + high) / 2];
        int64_t less = low, equal;
        for (int64_t n = low; n < high; n++) {
            const double value = values[n];
            values[n] = values[less], values[less] = value, less += value < pivot;
        }
        if (rank < less) {
            high = less;
            continue;
        }
        for (int64_t n = equal = less; n < high; n++) {
            const double value = values[n];
            values[n] = values[equal], values[equal] = value, equal += !(value > pivot);
        }
        if (rank < equal) break;
        low = equal;
    }
    return values[rank];
}

/* Ridge regression of `y` on the powers of `x`, by Gaussian elimination. `y` is replaced by the fitted values. */
static void fit(const double *x, double *y, const double *weight, int64_t count, const double *stiffness, double *curve) {
    double moments[2 * TERMS - 1] = {0}, targets[TERMS] = {0}, normal[TERMS][TERMS];
    for (int64_t n = 0; n < count; n++) {
        double power = weight[n];
        for (int term = 0; term < 2 * TERMS - 1; term++, power *= x[n]) {
            moments[term] += power;
            if (term < TERMS) targets[term] += power * y[n];
        }
    }
    for (int i = 0; i < TERMS; i++)
        for (int j = 0; j < TERMS; j++) normal[i][j] = moments[i + j] + (i == j ? stiffness[i] : 0);
    for (int i = 0; i < TERMS; i++)
        for (int j = i + 1; j < TERMS; j++) {
            const double factor = normal[j][i] / normal[i][i];
            for (int k = i; k < TERMS; k++) normal[j][k] -= factor * normal[i][k];
            targets[j] -= factor * targets[i];
        }
    for (int i = TERMS - 1; i >= 0; i--) {
        for (int j = i + 1; j < TERMS; j++) targets[i] -= normal[i][j] * curve[j];
        curve[i] = targets[i] / normal[i][i];
    }
    for (int64_t n = 0; n < count; n++) y[n] = curve[0] + x[n] * (curve[1] + x[n] * (curve[2] + x[n] * (curve[3] + x[n] * curve[4])));
}

/* Fit each line to its `counts` of the boxes, which are in its order. `spare` has room for three numbers to a box. */
KERNEL void fit_baselines(const Box *box, const int64_t *counts, int64_t lines, double span, const double *stiffness,
                          double slack_share, double *spare, Fit *fits) {
    for (Fit *line = fits; line < fits + lines; box += *counts++, line++) {
        const int64_t count = *counts;
        double *x = spare, *y = x + count, *other = y + count;
        line->left = box->x0, line->right = box->x1;
        for (int64_t n = 0; n < count; n++) line->left = MIN(line->left, box[n].x0), line->right = MAX(line->right, box[n].x1);
        for (int64_t n = 0; n < count; n++) {
            x[n] = (box[n].x0 + box[n].x1 - (line->left + line->right)) / (2 * span);
            y[n] = (box[n].y0 + box[n].y1) / 2, other[n] = 0.2;
        }
        fit(x, y, other, count, stiffness, line->curve);
        for (int64_t n = 0; n < count; n++) other[n] = box[n].y1 - y[n];
        const double drop = quantile(other, count, 0.35);
        for (int64_t n = 0; n < count; n++) y[n] += drop, other[n] = box[n].y1 - box[n].y0;
        const double slack = slack_share * quantile(other, count, 0.5) + 0.5;
        for (int round = 0; round < 3; round++) {
            for (int64_t n = 0; n < count; n++) {
                other[n] = (__builtin_fabs(box[n].y1 - y[n]) <= (round ? 1 : 1.6) * slack) + 1e-3;
                y[n] = box[n].y1;
            }
            fit(x, y, other, count, stiffness, line->curve);
        }
        for (int64_t n = 0; n < count; n++) other[n] = y[n] - box[n].y0;
        line->ascent = quantile(other, count, 0.85);
    }
}
