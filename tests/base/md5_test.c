/* MD5, against the vectors of RFC 1321 and at the lengths where padding takes another block. */
#include "base/md5.h"
#include "support/check.h"

static void assert_digest(tx_str message, const char *expected)
{
    char hex[TX_MD5_DIGITS + 1];
    tx_md5(message, hex);
    assert_string_equal(hex, expected);
}

static void digests_are_those_of_the_standard(void **state)
{
    (void)state;
    assert_digest(TX_STR(""), "d41d8cd98f00b204e9800998ecf8427e");
    assert_digest(TX_STR("a"), "0cc175b9c0f1b6a831c399e269772661");
    assert_digest(TX_STR("abc"), "900150983cd24fb0d6963f7d28e17f72");
    assert_digest(TX_STR("message digest"), "f96b697d7cb7938d525a2f31aaf161d0");
    assert_digest(TX_STR("abcdefghijklmnopqrstuvwxyz"), "c3fcd3d76192e4007dfb496cca67e13b");
    assert_digest(TX_STR("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"),
                  "d174ab98d277d9f5a5611c2c9f419d9f");
    assert_digest(TX_STR("1234567890123456789012345678901234567890"
                         "1234567890123456789012345678901234567890"),
                  "57edf4a22be3c955ac49da2e2107b67a");
}

static void padding_is_right_around_the_end_of_a_block(void **state)
{
    (void)state;
    char bytes[64];
    memset(bytes, 0xE9, sizeof bytes);
    assert_digest((tx_str){bytes, 55}, "30abf1207e5a04797210e373fb6172f4");
    assert_digest((tx_str){bytes, 56}, "5cafc859052b4ab6cfd36829c3f5433f");
    assert_digest((tx_str){bytes, 63}, "ca7e8e54765f12da3ed00aa2e36aee87");
    assert_digest((tx_str){bytes, 64}, "231d36e96e93f3d5b002c95012ec74c4");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(digests_are_those_of_the_standard),
        cmocka_unit_test(padding_is_right_around_the_end_of_a_block),
    };
    return cmocka_run_group_tests_name("md5", tests, NULL, NULL);
}
