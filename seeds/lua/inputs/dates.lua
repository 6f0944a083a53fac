local t = os.time({year = 2020, month = 2, day = 29})
return os.date("%Y-%m-%d", t), os.date("*t").hour, os.clock()
