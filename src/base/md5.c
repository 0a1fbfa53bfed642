/* The algorithm of RFC 1321, written to be short: it only ever sees a few addresses. */
#include "base/md5.h"

#include <math.h>

enum { BLOCK_SIZE = 64, LENGTH_SIZE = 8 };

/* A byte of the padded message, which is the message, a 1 bit, zeros, and the length in bits. */
static uint32_t padded_byte(tx_str message, size_t padded_length, size_t at)
{
    if (at <= message.length)
        return at < message.length ? (unsigned char)message.data[at] : 0x80;
    if (at < padded_length - LENGTH_SIZE)
        return 0;
    return (uint8_t)((uint64_t)message.length * 8 >> 8 * (at % LENGTH_SIZE));
}

/* Each of the four rounds has its own way to mix, to pick a word and to rotate. */
static void add_block(uint32_t sums[4], const uint32_t words[16])
{
    static const struct {
        unsigned first_word, stride, rotations[4];
    } rounds[] = {{0, 1, {7, 12, 17, 22}},
                  {1, 5, {5, 9, 14, 20}},
                  {5, 3, {4, 11, 16, 23}},
                  {0, 7, {6, 10, 15, 21}}};
    uint32_t a = sums[0], b = sums[1], c = sums[2], d = sums[3];
    for (unsigned step = 0; step < 64; step++) {
        unsigned round = step / 16, rotation = rounds[round].rotations[step % 4];
        uint32_t mixes[] = {(b & c) | (~b & d), (d & b) | (~d & c), b ^ c ^ d, c ^ (b | ~d)};
        uint32_t sum = a + mixes[round] + (uint32_t)(fabs(sin(step + 1.0)) * 0x1p32) +
                       words[(rounds[round].first_word + rounds[round].stride * step) % 16];
        a = d;
        d = c;
        c = b;
        b += sum << rotation | sum >> (32 - rotation);
    }
    sums[0] += a;
    sums[1] += b;
    sums[2] += c;
    sums[3] += d;
}

void tx_md5(tx_str message, char hex[TX_MD5_DIGITS + 1])
{
    uint32_t sums[] = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476};
    size_t padded_length = ((message.length + LENGTH_SIZE) / BLOCK_SIZE + 1) * BLOCK_SIZE;
    for (size_t start = 0; start < padded_length; start += BLOCK_SIZE) {
        uint32_t words[16] = {0};
        for (size_t i = 0; i < BLOCK_SIZE; i++)
            words[i / 4] |= padded_byte(message, padded_length, start + i) << 8 * (i % 4);
        add_block(sums, words);
    }
    /* The words are written from their lowest byte, and a byte from its upper half. */
    for (size_t i = 0; i < TX_MD5_DIGITS; i++)
        hex[i] = "0123456789abcdef"[sums[i / 8] >> 4 * (i % 8 ^ 1) & 15];
    hex[TX_MD5_DIGITS] = '\0';
}
