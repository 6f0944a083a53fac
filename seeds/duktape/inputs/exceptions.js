function risky(x) { if (!x) throw new RangeError("bad"); return x.y.z; }
try { risky(0); } catch (e) { print(e.name, e.message, e.stack); } finally { print("done"); }
try { risky(1); } catch (e) { print(e instanceof TypeError, e.lineNumber); }
