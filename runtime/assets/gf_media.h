/* Sounds, songs and videos. */
#ifndef GF_MEDIA_H
#define GF_MEDIA_H

#include "gf_content.h"

GFI_BEGIN_C

/** Values of `format_tag`. Others pass through. */
enum {
    GF_SOUND_PCM = 1,
    GF_SOUND_MS_ADPCM = 2,
    GF_SOUND_FLOAT = 3,
    GF_SOUND_IMA_ADPCM = 17,
    GF_SOUND_XMA2 = 0x166
};

/** A sound whose samples are in memory. */
typedef struct GfSoundEffect {
    uint16_t format_tag, channels;
    uint32_t sample_rate, bytes_per_second;
    uint16_t block_align; /**< Bytes in a frame or an ADPCM block; not 0 for those formats. */
    uint16_t bits_per_sample;
    GfBytes format;                  /**< The whole WAVEFORMATEX, as stored. */
    GfBytes samples;                 /**< As stored, aligned to 4 bytes. */
    int32_t loop_start, loop_length; /**< In frames, as stored: they may pass the samples' end. */
    int32_t duration_ms;
    bool xbox;  /**< `format` and `samples` are big-endian. */
    void *user; /**< The game's; NULL at first. */
} GfSoundEffect;

/** Names a music file, which the game streams. */
typedef struct GfSong {
    GfString file; /**< As stored: relative to the asset's folder. */
    GfString path; /**< The same file from the content root, which it never leaves. */
    int32_t duration_ms;
    void *user;
} GfSong;

typedef int32_t GfSoundtrack;
enum { GF_SOUNDTRACK_MUSIC = 0, GF_SOUNDTRACK_DIALOG = 1, GF_SOUNDTRACK_MUSIC_AND_DIALOG = 2 };

/** Names a video file, which the game streams. */
typedef struct GfVideo {
    GfString file, path; /**< As in GfSong. */
    int32_t duration_ms, width, height;
    float frames_per_second;
    GfSoundtrack soundtrack;
    void *user;
} GfVideo;

/** Each loads and pins an asset, which the manager owns. NULL on failure: see gf_content_error. */
GfSoundEffect *gf_sound_effect_load(GfContent *content, const char *name);
GfSong *gf_song_load(GfContent *content, const char *name);
GfVideo *gf_video_load(GfContent *content, const char *name);

/** From a load hook: loads an asset as a dependency of the one being loaded, with no pin. The
 *  manager owns it. NULL on failure: see gf_content_error. */
GfSoundEffect *gf_sound_effect_need(GfContent *content, const char *name);
GfSong *gf_song_need(GfContent *content, const char *name);
GfVideo *gf_video_need(GfContent *content, const char *name);

/** Each returns the object, which its asset owns, or NULL if `any` holds something else. */
GfSoundEffect *gf_sound_effect_from_any(GfAny any);
GfSong *gf_song_from_any(GfAny any);
GfVideo *gf_video_from_any(GfAny any);

/* ---- Internal from here on. ---- */

extern const GfiType gfi_type_sound_effect, gfi_type_song, gfi_type_video;

GFI_END_C

#endif
