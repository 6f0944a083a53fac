proc work {} {
    defer { set ::cleaned 1 }
    try {
        error oops
    } on error {message} {
        return caught:$message
    } finally {
        set ::done 1
    }
}
puts [work]
