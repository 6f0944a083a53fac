//! A small stack machine, with one annotation and one bug.

#![forbid(unsafe_code)]

use lpcfuzz::lpc_step;

#[derive(Clone, Copy)]
pub enum Op {
    /// ( -- n )
    Push(i64),
    /// ( -- byte ) The program ends when its input does.
    Read,
    /// ( a b -- a-b )
    Sub,
    /// ( a b -- a/b )
    Div,
    /// ( n -- ) Jumps unless n is 0.
    JumpIf(usize),
    /// ( n -- ) Adds n to the output.
    Write,
}

#[derive(Debug)]
pub enum Error {
    StackUnderflow,
    OutOfSteps,
}

struct Stack(Vec<i64>);

impl Stack {
    fn pop(&mut self) -> Result<i64, Error> {
        self.0.pop().ok_or(Error::StackUnderflow)
    }

    fn apply(&mut self, operation: impl Fn(i64, i64) -> i64) -> Result<(), Error> {
        let (b, a) = (self.pop()?, self.pop()?);
        self.0.push(operation(a, b));
        Ok(())
    }
}

/// Returns what the program wrote. No program or input should make this panic.
pub fn run(program: &[Op], input: &[u8]) -> Result<Vec<i64>, Error> {
    let mut input = input.iter();
    let mut output = Vec::new();
    let mut stack = Stack(Vec::new());
    let mut pc = 0;

    while let Some(&op) = program.get(pc) {
        if lpc_step!(0, pc, 0, stack.0.len()) {
            return Err(Error::OutOfSteps);
        }
        pc += 1;
        match op {
            Op::Push(n) => stack.0.push(n),
            Op::Read => match input.next() {
                Some(&byte) => stack.0.push(byte.into()),
                None => break,
            },
            Op::Sub => stack.apply(i64::wrapping_sub)?,
            Op::Div => stack.apply(|a, b| a / b)?, // The bug: b may be 0.
            Op::JumpIf(target) => {
                if stack.pop()? != 0 {
                    pc = target;
                }
            }
            Op::Write => output.push(stack.pop()?),
        }
    }
    Ok(output)
}
