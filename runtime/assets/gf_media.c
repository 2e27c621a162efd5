#include "gf_media.h"

#include "gf_stock.h"

enum { GFI_SMALLEST_WAVE_FORMAT = 16 };

static uint32_t gfi_format_number(const GfSoundEffect *sound, size_t offset, size_t size) {
    uint32_t value = 0;
    for (size_t i = 0; i < size; i++) {
        value = value << 8 | sound->format.data[offset + (sound->xbox ? i : size - 1 - i)];
    }
    return value;
}

/* Games divide by these, and some writers leave them 0. Plain samples leave no doubt about them. */
static void gfi_complete_wave_format(GfReader *reader, const uint8_t *at, GfSoundEffect *sound,
                                     const char *field) {
    bool is_plain = sound->format_tag == GF_SOUND_PCM || sound->format_tag == GF_SOUND_FLOAT;
    bool is_adpcm =
        sound->format_tag == GF_SOUND_MS_ADPCM || sound->format_tag == GF_SOUND_IMA_ADPCM;
    uint32_t frame = sound->channels * ((sound->bits_per_sample + 7U) / 8);
    uint64_t per_second = (uint64_t)frame * sound->sample_rate;
    if (sound->channels == 0 || sound->sample_rate == 0) {
        gfi_reader_fail_at(reader, at, GF_ERR_CORRUPT, field, "the channels or the rate are 0");
    } else if (is_adpcm && sound->block_align == 0) {
        gfi_reader_fail_at(reader, at, GF_ERR_CORRUPT, field, "the size of a block is 0");
    } else if (is_plain && (frame == 0 || frame > UINT16_MAX || per_second > UINT32_MAX)) {
        gfi_reader_fail_at(reader, at, GF_ERR_CORRUPT, field,
                           "%d channels of %d bits at this rate make no sound", sound->channels,
                           sound->bits_per_sample);
    } else if (is_plain) {
        sound->block_align = sound->block_align < frame ? (uint16_t)frame : sound->block_align;
        sound->bytes_per_second =
            sound->bytes_per_second ? sound->bytes_per_second : (uint32_t)per_second;
    }
}

static void gfi_read_wave_format(GfReader *reader, GfSoundEffect *sound) {
    static const char field[] = "GfSoundEffect.format";
    const uint8_t *at = reader->at_;
    sound->format = gfi_read_aligned(reader, 1, field);
    if (sound->format.size < GFI_SMALLEST_WAVE_FORMAT) {
        gfi_reader_fail_at(reader, at, GF_ERR_CORRUPT, field, "it has %zu bytes, and needs %d",
                           sound->format.size, GFI_SMALLEST_WAVE_FORMAT);
        return;
    }
    sound->format_tag = (uint16_t)gfi_format_number(sound, 0, 2);
    sound->channels = (uint16_t)gfi_format_number(sound, 2, 2);
    sound->sample_rate = gfi_format_number(sound, 4, 4);
    sound->bytes_per_second = gfi_format_number(sound, 8, 4);
    sound->block_align = (uint16_t)gfi_format_number(sound, 12, 2);
    sound->bits_per_sample = (uint16_t)gfi_format_number(sound, 14, 2);
    gfi_complete_wave_format(reader, at, sound, field);
}

static void gfi_read_sound_effect(GfReader *reader, void *out, const char *field) {
    GfSoundEffect *sound = out;
    (void)field;
    sound->xbox = gfi_reader_is_xbox(reader);
    gfi_read_wave_format(reader, sound);
    sound->samples = gfi_read_aligned(reader, 1, "GfSoundEffect.samples");
    sound->loop_start = gf_read_i32(reader, "GfSoundEffect.loop_start");
    sound->loop_length = gf_read_i32(reader, "GfSoundEffect.loop_length");
    sound->duration_ms = gf_read_i32(reader, "GfSoundEffect.duration_ms");
    gfi_reader_stock_hook(reader, &gfi_type_sound_effect, sound);
}

static GfString gfi_path_of(GfReader *reader, const uint8_t *at, GfString file, const char *field) {
    GfiAssetName name;
    bool named = gfi_reader_name(reader, at, NULL, file, &name, field);
    char *path = named ? gf_reader_alloc(reader, name.length + 1, 1, 1, field) : NULL;
    return path ? (GfString){memcpy(path, name.path, name.length), name.length} : (GfString){0};
}

static int32_t gfi_read_indexed_i32(GfReader *reader, const char *field) {
    return gfi_read_index_of(reader, &gfi_type_i32, field) ? gf_read_i32(reader, field) : 0;
}

static void gfi_read_song(GfReader *reader, void *out, const char *field) {
    GfSong *song = out;
    const uint8_t *at = reader->at_;
    field = "GfSong.file";
    song->file = gf_read_string(reader, field);
    song->path = gfi_path_of(reader, at, song->file, field);
    song->duration_ms = gfi_read_indexed_i32(reader, "GfSong.duration_ms");
    gfi_reader_stock_hook(reader, &gfi_type_song, song);
}

static void gfi_read_video(GfReader *reader, void *out, const char *field) {
    GfVideo *video = out;
    const uint8_t *at = reader->at_;
    field = "GfVideo.file";
    video->file = gfi_read_string_object(reader, field);
    video->path = gfi_path_of(reader, at, video->file, field);
    video->duration_ms = gfi_read_indexed_i32(reader, "GfVideo.duration_ms");
    video->width = gfi_read_indexed_i32(reader, "GfVideo.width");
    video->height = gfi_read_indexed_i32(reader, "GfVideo.height");
    field = "GfVideo.frames_per_second";
    if (gfi_read_index_of(reader, &gfi_type_f32, field)) {
        video->frames_per_second = gf_read_f32(reader, field);
    }
    video->soundtrack = gfi_read_indexed_i32(reader, "GfVideo.soundtrack");
    gfi_reader_stock_hook(reader, &gfi_type_video, video);
}

GFI_DEFINE_STOCK(GfSoundEffect, sound_effect, "Audio", "SoundEffect")
GFI_DEFINE_STOCK(GfSong, song, "Media", "Song")
GFI_DEFINE_STOCK(GfVideo, video, "Media", "Video")
