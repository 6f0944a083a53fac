foreach word {apple b2 other} {
    switch -glob -- $word {
        a* - c* { set kind fruit }
        {?[0-9]} { set kind code }
        default { set kind unknown }
    }
}
