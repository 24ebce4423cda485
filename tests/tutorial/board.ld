/* Code at address 0, and 16 KiB of RAM at 0x20000000. */
ENTRY(reset)
SECTIONS
{
	.text 0 : { KEEP(*(.vectors)) *(.text .text.* .rodata .rodata.*) }
	.data 0x20000000 : { *(.data .data.*) }
	.bss : { *(.bss .bss.*) }
	stack_top = 0x20004000;
}
