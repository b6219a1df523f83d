fn main() -> std::process::ExitCode {
    goldvale::app::main()
}
