/* QEMU's mps2-an386 board, cut down to a small chip. A program that is too large fails to link. */
MEMORY {
  FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 128K
  RAM (rw) : ORIGIN = 0x20000000, LENGTH = 128K
}

ENTRY(reset)

SECTIONS {
  .text : {
    LONG(stack_end)
    KEEP(*(.vectors))
    *(.text*)
    *(.rodata*)
  } > FLASH
  .ARM.exidx : { *(.ARM.exidx*) } > FLASH

  /* Below the data, so that an overflow spoils none. */
  .stack (NOLOAD) : {
    stack_begin = .;
    . += 12K;
    stack_end = .;
  } > RAM
  .data : {
    data_begin = .;
    *(.data*)
    . = ALIGN(4);
    data_end = .;
  } > RAM AT > FLASH
  data_in_flash = LOADADDR(.data);
  .bss (NOLOAD) : {
    bss_begin = .;
    *(.bss*)
    bss_end = .;
  } > RAM

  .init_array : { KEEP(*(.init_array*)) } > FLASH
}

ASSERT(SIZEOF(.init_array) == 0, "board.cpp runs no constructors; make each global constinit")
