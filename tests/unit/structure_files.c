#include "libcommon/formats/structure/reader.h"
#include "libcommon/formats/structure/skim.h"
#include "libcommon/formats/structure/writer.h"
#include "tests/unit/unit.h"

#define IN_FUNCTION(body)                                                                          \
    "<HPCToolkitStructure><LM n='/a.out'><F n='a.c'><P n='sum' l='3' v='{[0x10-0x11)}'>" body      \
    "</P></F></LM></HPCToolkitStructure>"

static const char example[] =
    IN_FUNCTION("<S l='3' v='{[0x10-0x18) [0x30-0x34)}'/>"
                "<L l='5' f='a.c' v='{[0x18-0x19)}'>"
                "<A l='6' f='a.c' n=''><A l='2' f='m.h' n='sq&lt;\xef\x9f\xbf>'><S l='2' "
                "v='{[0x18-0x20)}'/></A></A>"
                "<A l='9' f='macro.h' n='&lt;inline>'><S l='9' v='{[0x20-0x28)}'/></A>"
                "</L>");

static struct structure *parse(const char *text, struct error *err)
{
    return structure_parse(text, strlen(text), err);
}

static void expect_chain(const struct structure *structure, uint64_t elf_addr, const char *expected)
{
    g_autoptr(GString) chain = g_string_new(NULL);
    for (uint32_t at = structure_find(structure, elf_addr); at != NO_SCOPE;) {
        const struct scope *scope = structure_scope(structure, at);
        const char *label = scope->kind == SCOPE_LOOP ? "loop" : scope->name;
        g_string_append_printf(chain, "%s@%s:%u ", label ? label : "", scope->file, scope->line);
        at = scope->parent;
    }
    assert_string_equal(chain->str, expected);
}

static void expect_example(const struct structure *structure)
{
    assert_non_null(structure);
    expect_chain(structure, 0x33, "@a.c:3 sum@a.c:3 ");
    expect_chain(structure, 0x18, "@m.h:2 sq<\xff>@m.h:2 @a.c:6 loop@a.c:5 sum@a.c:3 ");
    expect_chain(structure, 0x20, "@macro.h:9 loop@a.c:5 sum@a.c:3 ");
    expect_chain(structure, 0x28, "");
}

TEST(a_structure_and_its_header_survive_writing_and_reading)
{
    struct error err;
    OWNED(structure) first = parse(example, &err);
    expect_example(first);
    assert_true(structure_covers(first, &(uint64_t){0x28}, 1));

    struct structure_header header = {
        "/a \"b\"\n", {.build_id_size = 2, .build_id = {0, 0xab}}, true, DEBUG_LACKS_SOME};
    g_autofree char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    struct structure_writer *writer = structure_writer_begin(&header, stream);
    structure_writer_add(writer, first->scopes, first->ranges);
    structure_writer_end(writer);
    fclose(stream);

    OWNED(structure) second = parse(text, &err);
    expect_example(second);
    assert_string_equal(second->header.path, header.path);
    assert_int_equal(second->header.debug_gap, DEBUG_LACKS_SOME);
    assert_true(module_identity_equal(&second->header.identity, &header.identity));
    assert_true(structure_covers(second, &(uint64_t){0x27}, 1));
    assert_false(structure_covers(second, &(uint64_t){0x28}, 1));
}

static void expect_refusal(const char *text, const char *cause)
{
    struct error err;
    assert_null(parse(text, &err));
    assert_non_null(strstr(err.text, cause));
}

TEST(a_broken_file_is_refused_with_the_cause)
{
    expect_refusal("", "no element found");
    expect_refusal("<!DOCTYPE HPCToolkitStructure [<!ENTITY a 'b'>]>", "declares an entity");
    expect_refusal("<html/>", "does not belong");
    expect_refusal("<HPCToolkitStructure/>", "describes no binary");
    expect_refusal("<!-- hpclite-structure 2 --><HPCToolkitStructure/>", "later release");
    expect_refusal(IN_FUNCTION("<S l='1' v='{[0x10,0x12)}'/>"), "range is malformed");
    expect_refusal(IN_FUNCTION("<L l='1' v='{}'/>"), "has no address");
    expect_refusal(IN_FUNCTION("<P v='{[0x1-0x2)}'/>"), "files hold functions");
}

TEST(nesting_has_a_limit)
{
    g_autoptr(GString) text = g_string_new(IN_FUNCTION("|"));
    g_string_truncate(text, strcspn(text->str, "|"));
    for (int i = 0; i < STRUCTURE_MAX_DEPTH; i++)
        g_string_append(text, "<A>");
    expect_refusal(text->str, "nested more than");
}

TEST(skimming_drops_only_whole_elements_without_a_wanted_address)
{
#define UNWANTED "<P n='Pop [a.so]' v='{[0x20-0x21)}'><S v='{[0x20-0x2F)}'/></P>"
#define COLD_PART "<P n='b' v='{[0x30-0x31)}'><S v='{[0x30-0x38) [0x8-0xc)}'/></P>"
#define EMPTY "<P n='c' v='{[0x40-0x41)}'/></F><F n='other.c'>"
#define CUT "<P n='d' v='{[0x50-0x51)}'></P"
    static const char text[] = "<F>" UNWANTED COLD_PART EMPTY UNWANTED CUT;
    g_autoptr(GString) kept = structure_skim(text, strlen(text), (uint64_t[]){0xb, 0x60}, 2);
    assert_string_equal(kept->str, "<F>" COLD_PART EMPTY CUT);
}

TEST(skimming_keeps_the_whole_chain_of_each_wanted_address)
{
    struct error err;
    OWNED(structure) whole = parse(example, &err);
    for (uint64_t elf_addr = 0xf; elf_addr <= 0x34; elf_addr++) {
        g_autoptr(GString) kept = structure_skim(example, strlen(example), &elf_addr, 1);
        OWNED(structure) skimmed = parse(kept->str, &err);
        assert_true(skimmed->scopes->len < whole->scopes->len);
        uint32_t all = structure_find(whole, elf_addr), few = structure_find(skimmed, elf_addr);
        while (all != NO_SCOPE) {
            assert_int_not_equal(few, NO_SCOPE);
            const struct scope *expected = structure_scope(whole, all),
                               *found = structure_scope(skimmed, few);
            assert_true(found->kind == expected->kind && found->line == expected->line);
            assert_string_equal(found->file, expected->file);
            all = expected->parent;
            few = found->parent;
        }
        assert_int_equal(few, NO_SCOPE);
    }
}

TEST(skimming_is_not_misled_by_comments_or_line_breaks)
{
    static const char *const texts[] = {
        "<P n='a' v='{[0x20-0x21)}'/></F><F n='b.c'><P\r\nn='b' v='{[0x30-0x31)}'></P>",
        "<!-- <P n='a' v='{[0x20-0x21)}'> --></F><F n='b.c'><!-- </P> -->",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GString) kept = structure_skim(texts[i], strlen(texts[i]), &(uint64_t){0x60}, 1);
        assert_non_null(strstr(kept->str, "</F><F n='b.c'>"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_structure_and_its_header_survive_writing_and_reading),
        cmocka_unit_test(a_broken_file_is_refused_with_the_cause),
        cmocka_unit_test(nesting_has_a_limit),
        cmocka_unit_test(skimming_drops_only_whole_elements_without_a_wanted_address),
        cmocka_unit_test(skimming_keeps_the_whole_chain_of_each_wanted_address),
        cmocka_unit_test(skimming_is_not_misled_by_comments_or_line_breaks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
