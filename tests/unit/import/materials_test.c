// What Lua cannot see of a model: its materials, images and vertex attributes.
#include "support/test.h"

#include <sinew/import/image.h>
#include <sinew/import/import.h>

#include "import/import.h"
#include "platform/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static sn_model *load(const char *path)
{
    sn_error error;
    sn_model *model = sn_model_load(path, NULL, &error);
    if (!model)
        fail_msg("%s", error.message);
    return model;
}

static sn_model *load_painted_triangle(void)
{
    char path[SN_PATH_SIZE];
    const char *source = getenv("SINEW_SOURCE");
    assert_true(source && sn_path_join(path, source, "tests/fuzz/corpus/gltf/painted.gltf", NULL));
    return load(path);
}

TEST(a_gltf_material_keeps_its_colour_image_and_sampler)
{
    sn_model *model = load_painted_triangle();
    const sn_material *material = &model->materials[model->meshes[0].material];
    assert_memory_equal(material->color, ((float[]){0.5f, 0.25f, 1, 1}), sizeof material->color);
    assert_true(material->alpha_mode == SN_ALPHA_MASK && material->alpha_cutoff == 0.25f);
    assert_true(material->wrap[0] == SN_WRAP_CLAMP && material->wrap[1] == SN_WRAP_MIRROR);
    assert_true(material->double_sided && material->nearest);
    const sn_image *image = &model->images[material->image];
    assert_true(image->width == 2 && image->height == 1);
    assert_memory_equal(image->pixels, "\xff\0\0\xff\0\0\xff\xff", 8);
    assert_memory_equal(model->meshes[0].vertices[0].color, "\xff\0\x33\xff", 4);
    assert_vec3_near(model->meshes[0].vertices[0].normal, SN_VEC3_Z, 1e-6);
    sn_model_destroy(model);
}

// Scaled by (2, 3), turned a quarter anticlockwise with v pointing down, then moved by (0.5, 1).
TEST(a_texture_transform_moves_the_set_of_coordinates_that_it_names)
{
    const float expected[3][2] = {{0.5f, 1}, {0.5f, -1}, {3.5f, 1}};
    sn_model *model = load_painted_triangle();
    for (int i = 0; i < 6; i++)
        assert_near(model->meshes[0].vertices[i / 2].uv[i % 2], expected[i / 2][i % 2], 1e-5);
    sn_model_destroy(model);
}

TEST(a_primitive_with_no_material_is_white_rough_metal)
{
    static const char text[] = "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"mesh\":0}],"
                               "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
                               "\"accessors\":[{\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}]}";
    sn_model *model =
        sn_model_load_bytes("a.gltf", (sn_span){(const uint8_t *)text, strlen(text)}, NULL, NULL);
    assert_non_null(model);
    const sn_material *material = &model->materials[model->meshes[0].material];
    assert_memory_equal(material->color, ((float[]){1, 1, 1, 1}), sizeof material->color);
    assert_true(material->metallic == 1 && material->roughness == 1 && !material->double_sided);
    sn_model_destroy(model);
}

// One blue pixel, as an uncompressed TGA.
static const uint8_t TGA[] = {0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 255, 0, 0};

static void write_file(char path[SN_PATH_SIZE], const char *folder, const char *name, const void *data,
                       size_t size)
{
    assert_true(sn_path_join(path, folder, name, NULL) && sn_file_write(path, data, size, NULL));
}

static void remove_file(void *folder, const char *name)
{
    char path[SN_PATH_SIZE];
    assert_true(sn_path_join(path, folder, name, NULL) && remove(path) == 0);
}

TEST(a_converted_obj_carries_its_texture_and_needs_no_other_file)
{
    static const char obj[] = "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0.25\nf 1/1 2/1 3/1\n";
    static const char mtl[] = "newmtl m\nd 0.5\nmap_Kd -clamp on C:\\Users\\artist\\blue.tga\n";
    char folder[] = "/tmp/sinew-test-XXXXXX", path[SN_PATH_SIZE];
    assert_non_null(mkdtemp(folder));
    write_file(path, folder, "blue.tga", TGA, sizeof TGA);
    write_file(path, folder, "a.mtl", mtl, strlen(mtl));
    write_file(path, folder, "a.obj", obj, strlen(obj));
    size_t size;
    uint8_t *bytes = sn_model_convert(path, NULL, &size, NULL);
    sn_folder_list(folder, remove_file, folder, NULL);
    remove(folder);
    assert_non_null(bytes);

    sn_model *model = sn_model_load_bytes("a.obj", (sn_span){bytes, size}, NULL, NULL);
    assert_non_null(model);
    const sn_material *material = &model->materials[model->meshes[0].material];
    assert_memory_equal(model->images[material->image].pixels, "\0\0\xff\xff", 4);
    assert_true(material->alpha_mode == SN_ALPHA_BLEND && material->color[3] == 0.5f);
    assert_true(material->wrap[0] == SN_WRAP_CLAMP && material->wrap[1] == SN_WRAP_CLAMP);
    assert_near(model->meshes[0].vertices[0].uv[1], 0.75, 0);
    sn_model_destroy(model);
    for (size_t cut = 0; cut < size; cut++)
        assert_null(sn_model_load_bytes("a.glb", (sn_span){bytes, cut}, NULL, NULL));
    sn_error error;
    bytes[8] = 99;
    assert_null(sn_model_load_bytes("a.obj", (sn_span){bytes, size}, NULL, &error));
    assert_contains(error.message, "a converted model of version 99");
    free(bytes);
}

// Each image is a row of three pixels, as blue, green, red and alpha.
static sn_model *load_obj_with(const char *textures)
{
    static const char obj[] = "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";
    static const struct {
        const char *name;
        uint8_t pixels[12];
    } images[] = {
        {"red.tga", {0, 0, 255, 255, 0, 0, 255, 255, 0, 0, 255, 255}},
        {"leaf.tga", {0, 255, 0, 255, 0, 255, 0, 255, 0, 0, 0, 0}},
        {"glass.tga", {9, 9, 9, 100, 9, 9, 9, 100, 9, 9, 9, 100}},
        {"grey.tga", {255, 255, 255, 255, 0, 0, 0, 255, 255, 255, 255, 255}},
        {"normals.tga", {255, 128, 128, 255, 218, 218, 128, 255, 218, 128, 38, 255}},
    };
    char folder[] = "/tmp/sinew-test-XXXXXX", path[SN_PATH_SIZE], mtl[256];
    assert_non_null(mkdtemp(folder));
    for (size_t i = 0; i < sizeof images / sizeof *images; i++) {
        uint8_t file[18 + sizeof images[i].pixels] = {[2] = 2, [12] = 3, [14] = 1, [16] = 32, [17] = 8};
        memcpy(file + 18, images[i].pixels, sizeof images[i].pixels);
        write_file(path, folder, images[i].name, file, sizeof file);
    }
    write_file(path, folder, "a.mtl", mtl, (size_t)snprintf(mtl, sizeof mtl, "newmtl m\n%s\n", textures));
    write_file(path, folder, "a.obj", obj, strlen(obj));
    sn_model *model = load(path);
    sn_folder_list(folder, remove_file, folder, NULL);
    remove(folder);
    return model;
}

TEST(an_objs_textures_give_its_alpha_and_its_normals_or_a_warning)
{
    static const struct {
        const char *textures, *pixels, *warning;
        sn_alpha_mode alpha_mode;
        bool has_normals;
    } cases[] = {
        {"map_Kd leaf.tga\nmap_d leaf.tga", "\0\xff\0\xff\0\xff\0\xff\0\0\0\0", NULL, SN_ALPHA_MASK},
        {"map_Kd leaf.tga", NULL, NULL, SN_ALPHA_MASK},
        {"map_Kd red.tga\nmap_d grey.tga", "\xff\0\0\xff\xff\0\0\0\xff\0\0\xff", NULL, SN_ALPHA_MASK},
        {"map_d glass.tga", "\xff\xff\xff\x64\xff\xff\xff\x64\xff\xff\xff\x64", NULL, SN_ALPHA_BLEND},
        {"map_Kd glass.tga", NULL, "the alpha of a colour texture", SN_ALPHA_OPAQUE},
        {"map_Bump -bm 1.0 normals.tga", .has_normals = true},
        {"norm normals.tga", .has_normals = true},
        {"bump grey.tga", .warning = "heights"},
        {"map_Kd red.tga\nmap_Bump red.tga", .warning = "heights"},
        {"map_Ks red.tga", .warning = "specular"},
        {"map_Kd -s 2 2 1 red.tga", .warning = "tiling"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sn_model *model = load_obj_with(cases[i].textures);
        const sn_material *material = &model->materials[model->meshes[0].material];
        if (material->alpha_mode != cases[i].alpha_mode ||
            material->maps[SN_MAP_NORMAL].is_used != cases[i].has_normals ||
            model->warning_count != (cases[i].warning != NULL))
            fail_msg("%s", cases[i].textures);
        if (cases[i].pixels)
            assert_memory_equal(model->images[material->image].pixels, cases[i].pixels, 12);
        if (cases[i].warning)
            assert_contains(model->warnings[0], cases[i].warning);
        sn_model_destroy(model);
    }
}

TEST(a_small_image_that_claims_to_be_huge_is_refused_before_decoding)
{
    uint8_t file[sizeof TGA];
    sn_image image;
    sn_error error;
    memcpy(file, TGA, sizeof file);
    file[13] = file[15] = 0x1f;
    assert_false(sn_image_decode(file, sizeof file, &image, &error));
    assert_contains(error.message, "cannot hold 7937 by 7937 pixels");
    file[13] = 0x7f;
    assert_false(sn_image_decode(file, sizeof file, &image, &error));
    assert_contains(error.message, "a side may have 1 to 8192");
}

TEST(an_image_is_loaded_from_its_file_and_an_error_names_it)
{
    char folder[] = "/tmp/sinew-test-XXXXXX", path[SN_PATH_SIZE];
    assert_non_null(mkdtemp(folder));
    write_file(path, folder, "blue.tga", TGA, sizeof TGA);
    sn_image image;
    sn_error error;
    assert_true(sn_image_load(path, &image, NULL));
    assert_memory_equal(image.pixels, "\0\0\xff\xff", 4);
    sn_image_free(&image);
    assert_true(remove(path) == 0 && remove(folder) == 0);
    assert_false(sn_image_load(path, &image, &error));
    assert_contains(error.message, "blue.tga: no such file");
}

TEST(a_tga_may_start_at_the_right_and_have_a_fourth_byte_that_is_not_alpha)
{
    uint8_t tga[] = {0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 0, 32, 0x10, 255, 0, 0, 0, 0, 255, 0, 0};
    sn_image image;
    assert_true(sn_image_decode(tga, sizeof tga, &image, NULL));
    assert_memory_equal(image.pixels, "\0\xff\0\xff\0\0\xff\xff", 8);
    sn_image_free(&image);
    tga[17] = 0;
    tga[21] = 0x80; // an alpha that it does not claim
    assert_true(sn_image_decode(tga, sizeof tga, &image, NULL));
    assert_memory_equal(image.pixels, "\0\0\xff\x80\0\xff\0\0", 8);
    sn_image_free(&image);
}

TEST(an_obj_is_read_as_blender_and_maya_write_it)
{
    static const char obj[] = "mtllib a.mtl\nv 0 0 0 1 0.5 0\nv 1 0 0 1 0.5 0\nv 0 1 0 1 0.5 0\nvt 0 0\n"
                              "usemtl solid\nf 1/1 2/1 3/1\nusemtl glass\nf 1/1 3/1 2/1\n";
    static const char mtl[] = "newmtl solid\nKe 0 2 0\naniso 0\nanisor 0\nd 1\nTf 0.5 0.5 0.5\n"
                              "newmtl glass\nTf 0.25 0.5 0.75\nnorm a -b.tga -bm 0.5\n";
    char folder[] = "/tmp/sinew-test-XXXXXX", paths[3][SN_PATH_SIZE];
    assert_non_null(mkdtemp(folder));
    write_file(paths[0], folder, "a.obj", obj, strlen(obj));
    write_file(paths[1], folder, "a.mtl", mtl, strlen(mtl));
    write_file(paths[2], folder, "a -b.tga", TGA, sizeof TGA);
    sn_model *model = load(paths[0]);
    const sn_material *solid = &model->materials[model->meshes[0].material],
                      *glass = &model->materials[model->meshes[1].material];
    assert_memory_equal(solid->emissive, ((float[]){0, 2, 0}), sizeof solid->emissive);
    assert_true(solid->alpha_mode == SN_ALPHA_OPAQUE && glass->alpha_mode == SN_ALPHA_BLEND &&
                glass->color[3] == 0.5f);
    assert_true(glass->maps[SN_MAP_NORMAL].is_used);
    assert_memory_equal(model->meshes[0].vertices[0].color, ((uint8_t[]){255, 55, 0, 255}),
                        4); // 0.5 in sRGB is 0.214
    sn_model_destroy(model);
    assert_true(remove(paths[0]) == 0 && remove(paths[1]) == 0 && remove(paths[2]) == 0 &&
                remove(folder) == 0);
}

int main(void)
{
    return RUN_TESTS(cmocka_unit_test(a_gltf_material_keeps_its_colour_image_and_sampler),
                     cmocka_unit_test(a_texture_transform_moves_the_set_of_coordinates_that_it_names),
                     cmocka_unit_test(a_primitive_with_no_material_is_white_rough_metal),
                     cmocka_unit_test(a_converted_obj_carries_its_texture_and_needs_no_other_file),
                     cmocka_unit_test(an_objs_textures_give_its_alpha_and_its_normals_or_a_warning),
                     cmocka_unit_test(a_tga_may_start_at_the_right_and_have_a_fourth_byte_that_is_not_alpha),
                     cmocka_unit_test(an_obj_is_read_as_blender_and_maya_write_it),
                     cmocka_unit_test(an_image_is_loaded_from_its_file_and_an_error_names_it),
                     cmocka_unit_test(a_small_image_that_claims_to_be_huge_is_refused_before_decoding));
}
