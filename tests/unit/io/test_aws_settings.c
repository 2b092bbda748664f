#include "tests/support/support.h"

#include "core/io/s3/settings.h"

static hf_s3_settings settings;
static hf_aws_keys keys;

static hf_status read_with(const char *bucket, const hf_hadoop_conf *conf)
{
    hf_aws_profile profile;
    HF_TRY(hf_aws_profile_read(&profile, test_context(), test_arena(), &test_error));
    HF_TRY(hf_aws_keys_of_user(&keys, test_context(), true, test_arena(), &test_error));
    return hf_s3_settings_choose(&settings, hf_bytes_of(bucket), &profile, conf, test_arena(),
                                 &test_error);
}

static hf_status read_settings(void)
{
    return read_with("logs", &(hf_hadoop_conf){0});
}

static int start_afresh(void **state)
{
    (void)state;
    clearenv();
    setenv("PATH", test_path("no-programs"), 1);
    setenv("HOME", test_path("home"), 1);
    test_write_file("home/.aws/credentials", HF_LITERAL("\xEF\xBB\xBF[default]\r\n"
                                                        "AWS_ACCESS_KEY_ID=id ; the old one\r\n"
                                                        "  aws_secret_access_key = \"se/c=\"\r\n"
                                                        "\r\n"
                                                        "[ work ]\r\n"
                                                        "# aws_session_token = expired\r\n"
                                                        "aws_access_key_id: work-id\r\n"
                                                        "aws_secret_access_key: work-key"));
    test_write_file("home/.aws/config", HF_LITERAL("[profile work]\n"
                                                   "s3 =\n"
                                                   "  region = not-this\n"
                                                   "region = eu-west-1\n"
                                                   "services = own\n"
                                                   "[services own]\n"
                                                   "s3 =\n"
                                                   "  endpoint_url = http://store:9000/\n"
                                                   "[profile role]\n"
                                                   "role_arn = arn:aws:iam::1:role/r\n"));
    return 0;
}

static void profiles_are_read_as_people_save_them(void **state)
{
    (void)state;
    assert_ok(read_settings());
    assert_string_equal(keys.id, "id");
    assert_string_equal(keys.secret, "se/c=");
    assert_string_equal(settings.region, "us-east-1");
    assert_null(settings.endpoint);

    setenv("AWS_PROFILE", "work", 1);
    assert_ok(read_settings());
    assert_string_equal(keys.secret, "work-key");
    assert_null(keys.token);
    assert_string_equal(settings.region, "eu-west-1");
    assert_string_equal(settings.endpoint, "http://store:9000");
}

static void the_environment_comes_first(void **state)
{
    (void)state;
    setenv("AWS_PROFILE", "work", 1);
    setenv("AWS_ACCESS_KEY_ID", "own-id", 1);
    assert_fails(read_settings(), HF_EUSAGE, "secret key is missing");
    setenv("AWS_SECRET_ACCESS_KEY", "own-key", 1);
    setenv("AWS_DEFAULT_REGION", "us-west-2", 1);
    setenv("AWS_ENDPOINT_URL", "http://any", 1);
    setenv("AWS_ENDPOINT_URL_S3", "http://own", 1);
    assert_ok(read_settings());
    assert_string_equal(keys.id, "own-id");
    assert_string_equal(settings.region, "us-west-2");
    assert_string_equal(settings.endpoint, "http://own");
}

static void what_cannot_work_is_explained(void **state)
{
    (void)state;
    setenv("AWS_PROFILE", "absent", 1);
    assert_fails(read_settings(), HF_EUSAGE, "no such profile");
    setenv("AWS_PROFILE", "role", 1);
    assert_fails(read_settings(), HF_EUSAGE, "export-credentials");
    unsetenv("AWS_PROFILE");
    setenv("AWS_ENDPOINT_URL", "store:9000", 1);
    assert_fails(read_settings(), HF_EUSAGE, "endpoint");
    setenv("AWS_REGION", "other.example/", 1);
    assert_fails(read_settings(), HF_EUSAGE, "region");
}

static void a_bucket_goes_in_the_host_where_it_can(void **state)
{
    (void)state;
    /* The bucket, fs.s3a.endpoint, another setting and its value, and the URL. */
    static const char *const cases[][5] = {
        {"logs", "", "endpoint.region", "eu-west-1", "https://logs.s3.eu-west-1.amazonaws.com"},
        {"my.logs", "s3.cn-north-1.amazonaws.com.cn", "", "",
         "https://s3.cn-north-1.amazonaws.com.cn/my.logs"},
        {"logs", "s3.amazonaws.com", "", "", "https://logs.s3.us-east-1.amazonaws.com"},
        {"logs", "s3-eu-west-1.amazonaws.com", "", "", "https://logs.s3.eu-west-1.amazonaws.com"},
        {"logs", "s3-fips.us-east-2.amazonaws.com", "", "",
         "https://logs.s3-fips.us-east-2.amazonaws.com"},
        {"logs", "store:9000", "path.style.access", "TRUE", "https://store:9000/logs"},
        {"logs", "store/", "connection.ssl.enabled", "false", "http://logs.store"},
        {"logs", "http://127.0.0.1:9000", "", "", "http://127.0.0.1:9000/logs"},
        {"logs", "store", "bucket.logs.endpoint", "http://own", "http://logs.own"},
    };
    for (size_t i = 0; i < HF_COUNT(cases); i++) {
        hf_hadoop_property properties[] = {
            {"fs.s3a.endpoint", cases[i][1], false},
            {hf_arena_printf(test_arena(), "fs.s3a.%s", cases[i][2]), cases[i][3], false}};
        hf_hadoop_conf conf = {.properties = {.items = properties, .count = HF_COUNT(properties)}};
        assert_ok(read_with(cases[i][0], &conf));
        hf_buffer url = {0};
        hf_s3_bucket_url(&url, &settings);
        assert_bytes_text(hf_buffer_bytes(&url), cases[i][4]);
        hf_buffer_release(&url);
    }
}

static void an_expiry_is_read_in_its_zone(void **state)
{
    (void)state;
    static const char *const spellings[] = {"2100-01-01T00:00:00Z", "2100-01-01T02:30:00.123+02:30",
                                            "2099-12-31 23:00:00-0100", "2100-01-01T00:00:00"};
    for (size_t i = 0; i < HF_COUNT(spellings); i++) {
        const char *config = hf_arena_printf(
            test_arena(),
            "[profile p]\ncredential_process = echo '{\"Version\": 1, \"AccessKeyId\": \"i\", "
            "\"SecretAccessKey\": \"s\", \"Expiration\": \"%s\"}'",
            spellings[i]);
        test_write_file("home/.aws/config", hf_bytes_of(config));
        setenv("AWS_PROFILE", "p", 1);
        assert_ok(read_settings());
        assert_int_equal(keys.expiry, 4102444800);
        assert_int_equal(keys.renewal, 4102444800 - 300);
    }
}

static void the_files_are_read_again_only_for_new_keys(void **state)
{
    (void)state;
    const hf_aws_profile *profile;
    assert_ok(hf_aws_profile_get(&profile, test_context(), &test_error));
    test_write_file("home/.aws/credentials",
                    HF_LITERAL("[default]\naws_access_key_id = new\naws_secret_access_key = s"));
    assert_ok(hf_aws_keys_of_user(&keys, test_context(), false, test_arena(), &test_error));
    assert_string_equal(keys.id, "id");
    assert_ok(hf_aws_keys_of_user(&keys, test_context(), true, test_arena(), &test_error));
    assert_string_equal(keys.id, "new");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(profiles_are_read_as_people_save_them, start_afresh),
        cmocka_unit_test_setup(the_environment_comes_first, start_afresh),
        cmocka_unit_test_setup(what_cannot_work_is_explained, start_afresh),
        cmocka_unit_test_setup(a_bucket_goes_in_the_host_where_it_can, start_afresh),
        cmocka_unit_test_setup(an_expiry_is_read_in_its_zone, start_afresh),
        cmocka_unit_test_setup(the_files_are_read_again_only_for_new_keys, start_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
