#include "libcommon/analysis/views/formula.h"

#include "libcommon/base/cli/choice.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum { MAX_NESTING = 32 };
enum operation {
    PUSH_NUMBER,
    PUSH_COLUMN,
    ADD = '+',
    SUBTRACT = '-',
    MULTIPLY = '*',
    DIVIDE = '/'
};

struct step {
    enum operation operation;
    unsigned column;
    double number;
};

// In postfix order.
struct formula {
    char *name;
    struct step steps[MAX_FORMULA_STEPS];
    unsigned step_count;
};

struct parser {
    const char *next;
    unsigned nesting;
    struct formula *formula;
    struct formula_metrics *metrics;
    struct error *err;
};

bool formula_metrics_use(struct formula_metrics *metrics, size_t index, unsigned *column,
                         struct error *err)
{
    for (*column = 0; *column < metrics->used_count; ++*column) {
        if (metrics->used[*column] == index)
            return true;
    }
    if (metrics->used_count == MAX_METRICS)
        return error_set(err, "at most %d metrics can be shown at once", MAX_METRICS);
    metrics->used[metrics->used_count++] = index;
    return true;
}

static char peek(struct parser *parser)
{
    while (g_ascii_isspace(*parser->next))
        parser->next++;
    return *parser->next;
}

static bool expected(struct parser *parser, const char *what)
{
    return peek(parser) ? error_set(parser->err, "expected %s at '%.100s'", what, parser->next)
                        : error_set(parser->err, "expected %s at the end", what);
}

static bool emit(struct parser *parser, struct step step)
{
    if (parser->formula->step_count == MAX_FORMULA_STEPS)
        return error_set(parser->err, "it has over %d terms and operators", MAX_FORMULA_STEPS);
    parser->formula->steps[parser->formula->step_count++] = step;
    return true;
}

static bool is_in_word(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == ':' || c == '.';
}

// Names hold spaces, hyphens and parentheses, so the longest whole name is tried before a word.
static size_t find_whole_name(const struct parser *parser, size_t *index)
{
    size_t longest = 0;
    for (size_t i = 0; i < parser->metrics->name_count; i++) {
        const char *name = parser->metrics->names[i];
        size_t length = strlen(name);
        if (length > longest && g_ascii_strncasecmp(parser->next, name, length) == 0 &&
            !is_in_word(parser->next[length])) {
            longest = length;
            *index = i;
        }
    }
    return longest;
}

// A hyphen belongs to the word if some metric is spelled that way, as in "task-clock".
static size_t find_word(const struct parser *parser, size_t *index)
{
    const struct formula_metrics *metrics = parser->metrics;
    size_t length = 0;
    do {
        size_t longer = length ? length + 1 : 0, found;
        while (is_in_word(parser->next[longer]))
            longer++;
        g_autofree char *word = g_strndup(parser->next, longer);
        if (!choice_find("metric", word, metrics->names, metrics->name_count, &found, parser->err))
            break;
        length = longer;
        *index = found;
    } while (parser->next[length] == '-' && g_ascii_isalpha(parser->next[length + 1]));
    return length;
}

static bool parse_sum(struct parser *parser);

static bool parse_nested(struct parser *parser, char opening);

static bool parse_term(struct parser *parser)
{
    char first = peek(parser);
    if (first == '(' || first == '-')
        return parse_nested(parser, first);

    size_t index, length = find_whole_name(parser, &index);
    if (!length && (g_ascii_isdigit(first) || first == '.')) {
        char *end;
        double number = g_ascii_strtod(parser->next, &end);
        if (end == parser->next)
            return expected(parser, "a number");
        parser->next = end;
        return emit(parser, (struct step){PUSH_NUMBER, .number = number});
    }
    if (!length && !is_in_word(first))
        return expected(parser, "a metric or a number");
    if (!length)
        length = find_word(parser, &index);
    parser->next += length;
    struct step step = {.operation = PUSH_COLUMN};
    return length && formula_metrics_use(parser->metrics, index, &step.column, parser->err) &&
           emit(parser, step);
}

static bool parse_nested(struct parser *parser, char opening)
{
    if (++parser->nesting > MAX_NESTING)
        return error_set(parser->err, "it is nested over %d deep", MAX_NESTING);
    parser->next++;
    if (opening == '-') {
        if (!emit(parser, (struct step){.operation = PUSH_NUMBER}) || !parse_term(parser) ||
            !emit(parser, (struct step){.operation = SUBTRACT}))
            return false;
    } else {
        if (!parse_sum(parser))
            return false;
        if (peek(parser) != ')')
            return expected(parser, "')'");
        parser->next++;
    }
    parser->nesting--;
    return true;
}

static bool parse_chain(struct parser *parser, const char *operators,
                        bool (*parse_operand)(struct parser *))
{
    if (!parse_operand(parser))
        return false;
    while (peek(parser) && strchr(operators, *parser->next)) {
        struct step step = {.operation = (enum operation) * parser->next++};
        if (!parse_operand(parser) || !emit(parser, step))
            return false;
    }
    return true;
}

static bool parse_product(struct parser *parser)
{
    return parse_chain(parser, "*/", parse_term);
}

static bool parse_sum(struct parser *parser)
{
    return parse_chain(parser, "+-", parse_product);
}

struct formula *formula_parse(const char *text, struct formula_metrics *metrics, struct error *err)
{
    const char *equals = strchr(text, '=');
    bool is_named = equals && equals > text + strspn(text, " ");
    struct formula *formula = g_new0(struct formula, 1);
    formula->name = g_strstrip(g_utf8_make_valid(text, is_named ? equals - text : -1));
    struct parser parser = {equals ? equals + 1 : text, 0, formula, metrics, err};
    if (parse_sum(&parser) && (!peek(&parser) || expected(&parser, "an operator")))
        return formula;
    error_add_context(err, "in the formula '%.200s'", text);
    formula_free(formula);
    return NULL;
}

void formula_free(struct formula *formula)
{
    if (formula)
        g_free(formula->name);
    g_free(formula);
}

const char *formula_name(const struct formula *formula)
{
    return formula->name;
}

static double apply(enum operation operation, double left, double right)
{
    switch (operation) {
    case ADD:
        return left + right;
    case SUBTRACT:
        return left - right;
    case MULTIPLY:
        return left * right;
    default:
        return right != 0 ? left / right : NAN;
    }
}

double formula_evaluate(const struct formula *formula, const double *columns)
{
    double stack[MAX_FORMULA_STEPS + 1] = {0};
    unsigned top = 0;
    for (unsigned i = 0; i < formula->step_count; i++) {
        const struct step *step = &formula->steps[i];
        if (step->operation == PUSH_NUMBER || step->operation == PUSH_COLUMN) {
            stack[++top] = step->operation == PUSH_NUMBER ? step->number : columns[step->column];
        } else if (top >= 2) {
            top--;
            stack[top] = apply(step->operation, stack[top], stack[top + 1]);
        }
    }
    return isfinite(stack[top]) ? stack[top] : NAN;
}
