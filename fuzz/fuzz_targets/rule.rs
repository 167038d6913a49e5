#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| oddsmith::internals::readers::rule(text));
