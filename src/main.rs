fn main() -> std::process::ExitCode {
    skills::run()
}
