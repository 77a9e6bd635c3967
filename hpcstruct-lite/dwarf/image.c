#include "hpcstruct-lite/dwarf/image.h"

#include "hpcstruct-lite/tasks.h"

#include <fcntl.h>
#include <libdeflate.h>
#include <zstd.h>

enum { COMPRESS_ZSTD = 2, MAX_RATIO = 4096, NAME_SIZE = 24, ALIGNMENT = 8 };

// The largest first.
static const char *const wanted[] = {"info",   "line",        "line_str", "str",
                                     "abbrev", "types",       "ranges",   "rnglists",
                                     "addr",   "str_offsets", "aranges"};
enum { INFO, LINE, LINE_STR, STR, WANTED_COUNT = G_N_ELEMENTS(wanted) };

struct piece {
    struct cursor stored;
    uint32_t compression; // 0 for none
    uint64_t size;        // once unpacked
    uint8_t *out;
};

// The start of the unpacked image; the sections follow.
struct preamble {
    Elf64_Ehdr header;
    Elf64_Shdr null_section, names_section, sections[WANTED_COUNT];
    char names[WANTED_COUNT + 1][NAME_SIZE];
};

static struct piece find_piece(const struct binary *file, const char *suffix)
{
    g_autofree char *name = g_strconcat(".debug_", suffix, NULL);
    g_autofree char *old_name = g_strconcat(".zdebug_", suffix, NULL);
    const struct section *current = binary_section(file, name);
    const struct section *section = current ? current : binary_section(file, old_name);
    if (!section)
        return (struct piece){0};
    struct cursor in = cursor_over(section->bytes, section->size);
    struct piece piece = {.size = section->size};
    if (!current) {
        cursor_take(&in, strlen("ZLIB"));
        piece = (struct piece){.compression = ELFCOMPRESS_ZLIB, .size = cursor_be64(&in)};
    } else if (section->flags & SHF_COMPRESSED) {
        piece.compression = (uint32_t)cursor_u64(&in);
        piece.size = cursor_u64(&in);
        cursor_u64(&in); // The alignment.
    }
    piece.stored = cursor_split(&in, cursor_left(&in));
    return piece;
}

static bool unpack(const struct piece *piece, uint8_t *out)
{
    const struct cursor *in = &piece->stored;
    if (piece->size == 0)
        return true;
    if (piece->compression == COMPRESS_ZSTD)
        return ZSTD_decompress(out, piece->size, in->bytes, in->size) == piece->size;
    if (piece->compression == 0)
        return piece->size == in->size && memcpy(out, in->bytes, in->size);
    struct libdeflate_decompressor *state = libdeflate_alloc_decompressor();
    bool unpacked = state && libdeflate_zlib_decompress(state, in->bytes, in->size, out,
                                                        piece->size, NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(state);
    return unpacked;
}

static void unpack_piece(size_t index, void *pieces)
{
    struct piece *piece = (struct piece *)pieces + index;
    bool unpacked = unpack(piece, piece->out);
    piece->stored =
        unpacked ? cursor_over(piece->out, piece->size) : (struct cursor){.overrun = true};
}

// Returns the size of the whole image.
static size_t lay_out(struct preamble *start, const struct binary *file, const struct piece *pieces)
{
    memcpy(&start->header, file->image.bytes, sizeof start->header);
    start->header.e_type = ET_DYN;
    start->header.e_phoff = start->header.e_phnum = 0;
    start->header.e_shoff = offsetof(struct preamble, null_section);
    start->header.e_shnum = WANTED_COUNT + 2;
    start->header.e_shstrndx = 1;
    start->names_section = (Elf64_Shdr){.sh_type = SHT_STRTAB,
                                        .sh_offset = offsetof(struct preamble, names),
                                        .sh_size = sizeof start->names};
    size_t size = sizeof *start;
    for (int i = 0; i < WANTED_COUNT; i++) {
        g_snprintf(start->names[i + 1], NAME_SIZE, ".debug_%s", wanted[i]);
        start->sections[i] = (Elf64_Shdr){.sh_name = (i + 1) * NAME_SIZE,
                                          .sh_type = pieces[i].size ? SHT_PROGBITS : SHT_NOBITS,
                                          .sh_offset = size,
                                          .sh_size = pieces[i].size};
        size += (pieces[i].size / ALIGNMENT + 1) * ALIGNMENT;
    }
    return size;
}

static bool open_unpacked(struct dwarf_image *image, const struct binary *file,
                          struct piece *pieces, struct error *err)
{
    for (int i = 0; i < WANTED_COUNT; i++) {
        if (pieces[i].compression > COMPRESS_ZSTD)
            return error_set(err, ".debug_%s is compressed by an unknown method, number %u",
                             wanted[i], pieces[i].compression);
        if (pieces[i].size / MAX_RATIO > pieces[i].stored.size)
            return error_set(err, ".debug_%s claims to unpack to more than %d times its size",
                             wanted[i], MAX_RATIO);
    }
    struct preamble start = {0};
    size_t size = lay_out(&start, file, pieces);
    if (!(image->unpacked = g_try_malloc0(size)))
        return error_set(err, "there is no memory to unpack its %zu bytes", size);
    memcpy(image->unpacked, &start, sizeof start);
    for (int i = 0; i < WANTED_COUNT; i++)
        pieces[i].out = image->unpacked + start.sections[i].sh_offset;
    tasks_run(WANTED_COUNT, unpack_piece, pieces);
    for (int i = 0; i < WANTED_COUNT; i++)
        if (pieces[i].stored.overrun)
            return error_set(err, "compressed section .debug_%s is damaged", wanted[i]);
    image->elf = elf_memory((char *)image->unpacked, size);
    return true;
}

bool dwarf_image_open(struct dwarf_image *image, const struct binary *file, struct error *err)
{
    *image = (struct dwarf_image){.fd = -1};
    struct piece pieces[WANTED_COUNT];
    bool in_place = file->owns_image;
    for (int i = 0; i < WANTED_COUNT; i++) {
        pieces[i] = find_piece(file, wanted[i]);
        in_place &= !pieces[i].compression;
    }
    if (in_place) {
        // From a descriptor, libdw also knows the folder in which to look for split DWARF.
        image->fd = open(file->path, O_RDONLY | O_CLOEXEC);
        image->elf = elf_begin(image->fd, ELF_C_READ_MMAP, NULL);
        if (!image->elf)
            close_if_open(&image->fd);
    } else if (!open_unpacked(image, file, pieces, err)) {
        return false;
    }
    image->lines =
        (struct line_sections){pieces[LINE].stored, pieces[LINE_STR].stored, pieces[STR].stored};
    return image->elf || error_set(err, "%s", elf_errmsg(-1));
}

void dwarf_image_close(struct dwarf_image *image)
{
    if (image->elf)
        close_if_open(&image->fd);
    elf_end(image->elf);
    g_free(image->unpacked);
}
