# shellcheck disable=SC2016,SC2086,SC2154
load ../helpers/common

named() { retracedec "$data/rtos.bin" | symjoin "$data/rtos.elf"; }
threads() { named | pcthreads 2>/dev/null; }
depths() { pcstack "$data/rtos.elf" | cut -f 3,11,13; }

# emulate QEMU MACHINE BASE COMPILER ...: runs firmware/stack.c, and writes its trace to "in" with
# a run for each case. Every row has QEMU's own sp.
emulate() {
	sed "s/\.text 0 /.text $3 /; s/0x20000000/$3 + 0x100000/; s/0x20004000/$3 + 0x200000/" \
		"$tests/firmware/fw.ld" >fw.ld
	"${@:4}" -ffreestanding -nostdlib -Wl,-n,--no-warn-rwx-segments -T fw.ld \
		"$tests/firmware/stack.c" -lgcc -o fw.elf
	"$1" -M $2 -nic none -nographic -semihosting -singlestep -d in_asm,exec,cpu,nochain -D log \
		</dev/null >console 2>&1
	qemudec log | symjoin fw.elf | awk -F '\t' -v OFS='\t' '
		$11 == "run" { on = 0 }
		!on && $11 ~ /^(case|vague)_/ { on = 1; $8 = ++n }
		on { $8 = n; print }' >in
}

# Each case as "run depth", or "run atleast" where the opcodes cannot tell.
by_qemu() {
	awk -F '\t' '
		function hex(s, n) {
			for (; s != ""; s = substr(s, 2))
				n = n * 16 + index("123456789abcdef", substr(s, 1, 1))
			return n
		}
		match($13, /sp=0x[0-9a-f]*/) {
			sp = hex(substr($13, RSTART + 5, RLENGTH - 5))
			if (!($8 in top)) { top[$8] = sp; vague[$8] = $11 ~ /^vague/ }
			if (top[$8] - sp > most[$8]) most[$8] = top[$8] - sp
		}
		END { for (n = 1; n <= 16; n++) print n, vague[n] ? "atleast" : most[n] + 0 }' in
}

by_pcstack() { pcstack fw.elf <in | awk -F '\t' '{ print $8, $13 ~ /atleast=vague/ ? "atleast" : $13 == "-" ? $3 : $13 }'; }

equals_qemu() {
	needs "$1" "$4"
	for level in -O0 -O2 -Os; do
		echo "$level"
		emulate "$@" "$level"
		agree by_qemu by_pcstack
	done
}

arm() { equals_qemu qemu-system-arm "$1 -kernel fw.elf" 0 arm-none-eabi-gcc -mthumb "${@:2}"; }

riscv() {
	equals_qemu qemu-system-riscv32 'virt -bios none -device loader,file=fw.elf,cpu-num=0' 0x80000000 \
		riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32 "$@"
}

@test "M0 code equals QEMU's sp" { arm mps2-an385 -mcpu=cortex-m0; }
@test "M3 code equals QEMU's sp" { arm mps2-an385 -mcpu=cortex-m3; }
@test "M4 code with the FPU equals QEMU's sp" { arm mps2-an386 -mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16; }
@test "RV32 code equals QEMU's sp" { riscv; }

@test "RV32 code with -msave-restore equals QEMU's sp, and the path leaves out the glue" {
	riscv -msave-restore
	grep -q __riscv_save in
	gives 'pcstack fw.elf <in | cut -f 12 | sed -n 9p' 'case_recursion;fib;fib;fib;fib;fib'
}

# assemble LINE ...: runs RV32 code from reset to the label "done", and writes its trace to "in".
assemble() {
	needs qemu-system-riscv32 riscv64-unknown-elf-gcc
	printf '%s\n' '.macro fn name' '.balign 4' '.type \name, @function' '\name:' .endm '.globl _start' 'fn _start' \
		'li sp, 0x80100000' "$@" 'fn done' 'li a0, 0x100000; li a1, 0x5555; sw a1, (a0); 1: j 1b' >fw.s
	riscv64-unknown-elf-gcc -march=rv32imac_zicsr -mabi=ilp32 -nostdlib -Wl,-n,-Ttext=0x80000000 fw.s -o fw.elf
	qemu-system-riscv32 -M virt -bios none -kernel fw.elf -nic none -nographic -icount shift=5 \
		-d in_asm,exec,nochain,int -D log </dev/null
	qemudec log | symjoin fw.elf >in
}

# thumb LINE ...: as assemble, for a Cortex-M3 with a stack at 0x20004000. Each row has QEMU's sp.
# The function "use" takes 64 bytes.
thumb() {
	needs qemu-system-arm arm-none-eabi-gcc
	printf '%s\n' '.syntax unified' '.macro fn name' '.thumb_func' '\name:' .endm '.word 0x20004000, reset' \
		'fn reset' "$@" 'fn done' 'movs r0, 0x18; ldr r1, =0x20026; bkpt 0xab' \
		'fn use' 'sub sp, 64; add sp, 64; bx lr' >fw.s
	arm-none-eabi-gcc -mcpu=cortex-m3 -nostdlib -Wl,-n,-Ttext=0,-e0 fw.s -o fw.elf
	qemu-system-arm -M mps2-an385 -kernel fw.elf -nic none -nographic -semihosting -singlestep \
		-d in_asm,exec,cpu,nochain -D log </dev/null
	qemudec log | symjoin fw.elf >in
}

figure='pcstack fw.elf <in | cut -f 3,13'
to_psp='mrs r0, control; orr r0, 2; msr control, r0'

@test "msr that moves sp down its own stack is followed, or gives a lower bound" {
	thumb 'push {r4, lr}; mrs r0, msp; subs r0, 200; msr msp, r0; bl use'
	has in sp=0x20003ef0 # 272 bytes down
	gives "$figure" '272 -'
	thumb 'push {r4, lr}; mov r0, sp; subs r0, 200; msr psp, r0; bl use' "$to_psp" 'bl use'
	has in sp=0x20003ef0
	gives "$figure" '272 -'
	thumb 'mrs r0, msp; subs r0, r1; msr msp, r0; bl use'
	warns "$figure" 'unknown amount'
	is '64 atleast=reset'
}

@test "msr to the stack pointer that is not in use changes nothing" {
	thumb 'push {r4, lr}; ldr r0, =0x20002000; msr psp, r0; movs r0, 0; msr control, r0; bl use'
	gives "$figure" '72 -'
	thumb 'push {r4, lr}; mov r1, sp; msr psp, r1' "$to_psp" 'subs r1, 200; msr msp, r1; bl use'
	gives "$figure" '72 -'
}

@test "startup code that moves to another stack has the deeper of the two, and may come back" {
	thumb 'sub sp, 40; ldr r0, =0x20002000; msr psp, r0; movs r0, 2; msr control, r0; bl use'
	gives "$figure" '64 -'
	thumb 'sub sp, 40; movs r0, 0; ldr r0, [r0]; msr msp, r0; bl use'
	gives "$figure" '64 -'
	thumb 'sub sp, 40; ldr r0, =0x20002000; msr msp, r0; pop {r0-r3}; bl use'
	gives "$figure" '64 -'
	thumb 'sub sp, 40; ldr r0, =0x20002000; msr psp, r0' "$to_psp" 'bl use; movs r0, 0; msr control, r0; bl use'
	gives "$figure" '104 -'
	thumb 'sub sp, 40; ldr r4, =0x20002000; mrs r0, msp; str r0, [r4]; msr msp, r4; bl use' \
		'ldr r0, [r4]; msr msp, r0; bl use'
	gives "$figure" '104 -'
}

@test "a handler that moves to its own stack has the same depth each time" {
	assemble 'la t0, trap; csrw mtvec, t0; addi sp, sp, -48; ecall; ecall; ecall; call done' \
		'fn trap' 'addi sp, sp, -16; mv s0, sp; la sp, done + 0x7010; call work' \
		'mv sp, s0; csrr t0, mepc; addi t0, t0, 4; csrw mepc, t0; addi sp, sp, 16; mret' \
		'fn work' 'addi sp, sp, -96; addi sp, sp, 96; ret'
	quiet 'pcthreads in | pcstack fw.elf | cut -f 3,12,13'
	is '48 _start -' '96 trap;work -'
}

@test "threads that switch by a call have their own depths, or without pcthreads a lower bound" {
	assemble 'la a0, done + 0x100; li t0, 0x80200000; sw t0, (a0); la t1, b; sw t1, (t0); call a' \
		'fn a' 'addi sp, sp, -64; call yield; call yield; call done' \
		'fn b' 'addi sp, sp, -256; 1: call yield; j 1b' \
		'fn yield' 'addi sp, sp, -16; sw ra, (sp); mv t1, sp; lw sp, (a0); sw t1, (a0); lw ra, (sp); addi sp, sp, 16; ret'
	gives 'pcthreads in | pcstack fw.elf | cut -f 3,12,13' '80 _start;a;yield -' '272 b;yield -'
	warns 'pcstack fw.elf <in | cut -f 13' 'without pcthreads'
	is atleast=yield
}

@test "a routine that has switched threads may choose the same one again" {
	assemble 'la a0, done + 0x100; li t0, 0x80200000; sw t0, (a0); la t1, b; sw t1, (t0); call a' \
		'fn a' 'addi sp, sp, -64; call yield; addi t0, sp, -16; sw t0, (a0); call yield; call done' \
		'fn b' 'addi sp, sp, -256; call yield' \
		'fn yield' 'addi sp, sp, -16; sw ra, (sp); mv t1, sp; lw sp, (a0); sw t1, (a0); lw ra, (sp); addi sp, sp, 16; ret'
	gives 'pcthreads in | pcstack fw.elf | cut -f 3,13' '80 -' '272 -'
}

@test "after a guess, threads of one name each get the deepest figure" {
	threads | sed 's/;guess=1//' | awk -F '\t' -v OFS='\t' '$9 == "storage" { $9 = "sensor#2" } 1' >in
	gives 'depths <in | sed -n 3,5p' '32 sensor -' '20 sensor#2 -' '20 monitor -'
	gives 'sed "/sensor#2/s/sched=in/&;guess=1/" in | depths | sed -n 3,5p' \
		'32 sensor -' '32 sensor#2 -' '20 monitor -'
}

@test "a wait in the scheduler has no depth, and leaves the threads' exact" {
	threads | awk -F '\t' -v OFS='\t' '$9 == "idle" { $9 = "(idle)"; sub(/off=0/, "off=2", $13) } 1' >in
	quiet 'depths <in'
	is '0 (main) -' '4 interrupts -' '32 sensor -' '20 storage -' '20 monitor -'
}

@test "deep recursion keeps the ends of its path, and alignment to 32 is a lower bound" {
	assemble 'li a0, 1000; call f; call done' \
		'fn f' 'addi sp, sp, -16; sw ra, (sp); addi a0, a0, -1; beqz a0, 1f; call f; 1: lw ra, (sp); addi sp, sp, 16; ret'
	gives 'pcstack fw.elf <in | cut -f 3,12,13 | sed "s/\(;f\)\{1,\}/;f/g"' '16000 _start;f;...;f -'
	assemble 'call f' 'fn f' 'addi sp, sp, -16; andi sp, sp, -32; call done'
	gives 'pcstack fw.elf <in | cut -f 3,13' '16 atleast=f'
}

@test "each thread of a scheduler has the sum of its pushes, and the path to it" {
	threads >in
	quiet 'pcstack "$data/rtos.elf" <in'
	is '- sample 0 0 1 bytes - 1 - - (main) reset -' \
		'- sample 4 4 1 bytes - 1 interrupts - interrupts pendsv;schedule -' \
		'- sample 32 32 1 bytes - 1 sensor - sensor sensor;filter -' \
		'- sample 20 20 1 bytes - 1 storage - storage storage;sleep -' \
		'- sample 20 20 1 bytes - 1 monitor - monitor monitor;sleep -' \
		'- sample 0 0 1 bytes - 1 idle - idle idle -'
}

@test "interrupts without pcthreads are refused, with no figure" {
	named >in
	fails 'pcstack "$data/rtos.elf" <in' 'put pcthreads before pcstack'
	lacks out bytes
}

@test "a trace that begins in mid-run gives only lower bounds, which pass no limit on max" {
	threads | awk -F '\t' '$9 == "sensor" && $11 == "filter" && $13 !~ /off=0/ { on = 1 } on' >in
	warns 'depths <in' 'does not show the callers of filter'
	has out 'interrupts'
	[ "$(grep -vc atleast= out)" = 0 ]
	echo 'track=sensor max<=1000' >limits
	exits 1 'pcstack "$data/rtos.elf" <in | aggr -k track -c max | budget limits' ''
	has out missing
}

@test "a trace that begins at a function gives a lower bound, unless it ends with its return" {
	thumb 'sub sp, 40; bl main' 'fn main' 'push {r4, lr}; bl use; bl done'
	mv in whole
	gives 'pcstack fw.elf <whole | cut -f 3,13' '112 -' # only the vector shows that this is reset
	awk -F '\t' '$11 != "reset"' whole >in
	warns "$figure" 'does not show the callers of main'
	is '72 atleast=main'
	awk -F '\t' '$11 == "use"' whole >in
	gives "$figure" '64 -'
	awk -F '\t' '$11 == "use" && $13 !~ /ret/' whole >in
	warns "$figure" 'callers of use'
	awk -F '\t' -v OFS='\t' '$11 == "use" { print; end = $1 + 1 }
		END { print end, "mark\t-\t-\t-\tinsns\t-\t1\tcpu0\t-\tsched\t-\tsched=out" }' whole >in
	warns "$figure" 'callers of use' # its return was a switch
	thumb 'bl main' 'fn main' 'bl use; bl done' '.balign 128; .word 0x20002000, main, done, done'
	gives 'grep -v reset in | pcstack fw.elf | cut -f 3,13' '64 -' # as for a second core
	assemble 'nop; addi sp, sp, -48; call done' # with no boot ROM, only the entry point shows it
	gives 'grep -v unknown in | pcstack fw.elf | cut -f 3,13' '48 -'
}

@test "a gap, lost rows or a last fault makes every track of the run a lower bound" {
	threads >whole
	mark() { tail -n 1 whole | awk -F '\t' -v OFS='\t' -v m="$1" -v n="$2" '{ print $1 + 1, "mark\t-\t-\t-\tinsns\t-\t1", $9, m, n, "-\t-" }'; }
	{ cat whole && mark trace gap; } >in
	warns 'depths <in | grep -c atleast' 'part of the trace is missing'
	is 6
	awk -F '\t' '$11 != "scale"' whole >in
	gives 'depths <in | grep -c atleast' 6
	{ cat whole && mark exception HardFault; } >in
	warns 'depths <in | grep -c atleast' 'ended in a fault'
	is 6
}

@test "runs are measured apart" {
	{ threads | awk -F '\t' '$11 != "scale"' && threads | awk -F '\t' -v OFS='\t' '{ $8 = 2 } 1'; } >in
	gives 'pcstack "$data/rtos.elf" <in | awk "\$8 == 2 && \$9 == \"sensor\" { print \$3, \$13 }"' '32 -'
}

@test "rows with no flow or no names, and spans, are refused" {
	threads >whole
	sed 's/flow=[a-z]*;//' whole >in
	fails 'pcstack "$data/rtos.elf" <in' 'record opcodes'
	fails 'retracedec "$data/rtos.bin" | pcstack "$data/rtos.elf"' 'through symjoin'
	fails 'pccalls whole | spanpair | pcstack "$data/rtos.elf"' 'not '
}
