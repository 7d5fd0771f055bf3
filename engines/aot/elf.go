package aot

import (
	"bytes"
	"debug/elf"
	"encoding/binary"

	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/amd64"
)

// textOffset is where the code starts in either kind of file, past the headers
// and aligned as the code assumes.
const textOffset = 256

// Executable returns p as a static position-independent executable for
// linux/amd64. Any platform can make one.
func (e Engine) Executable(p *engines.Program) ([]byte, error) {
	img, err := e.link(p)
	if err != nil {
		return nil, err
	}
	return img.executable(), nil
}

func (img image) executable() []byte {
	size := uint64(textOffset + len(img.code))
	segments := []elf.Prog64{
		{Type: uint32(elf.PT_LOAD), Flags: uint32(elf.PF_R | elf.PF_X), Filesz: size, Memsz: size, Align: 4096},
		{Type: uint32(elf.PT_GNU_STACK), Flags: uint32(elf.PF_R | elf.PF_W), Align: 16},
	}
	header := newHeader(elf.ET_DYN)
	header.Entry, header.Phoff = uint64(textOffset+img.entry), uint64(header.Ehsize)
	header.Phnum, header.Phentsize = uint16(len(segments)), uint16(binary.Size(segments[0]))
	return append(padTo(appendRecords(appendRecords(nil, header), segments...), textOffset), img.code...)
}

// Object returns p as a relocatable object that defines main, which never returns.
func (e Engine) Object(p *engines.Program) ([]byte, error) {
	img, err := e.link(p)
	if err != nil {
		return nil, err
	}
	const (
		names                     = "\x00main\x00.text\x00.symtab\x00.strtab\x00.note.GNU-stack\x00"
		textSection, namesSection = 1, 3
	)
	name := func(s string) uint32 { return uint32(bytes.Index([]byte(names), []byte(s))) }
	file, sections := make([]byte, textOffset), []elf.Section64{{}}
	section := func(s elf.Section64, contents []byte) {
		s.Off, s.Size = uint64(len(file)), uint64(len(contents))
		file, sections = padTo(append(file, contents...), 8), append(sections, s)
	}
	section(elf.Section64{
		Name: name(".text"), Type: uint32(elf.SHT_PROGBITS), Flags: uint64(elf.SHF_ALLOC | elf.SHF_EXECINSTR), Addralign: amd64.Alignment,
	}, img.code)
	section(elf.Section64{
		Name: name(".symtab"), Type: uint32(elf.SHT_SYMTAB), Link: namesSection, Info: 1, Addralign: 8, Entsize: elf.Sym64Size,
	}, appendRecords(nil, elf.Sym64{}, elf.Sym64{
		Name: name("main"), Info: elf.ST_INFO(elf.STB_GLOBAL, elf.STT_FUNC), Shndx: textSection, Value: uint64(img.entry),
	}))
	section(elf.Section64{Name: name(".strtab"), Type: uint32(elf.SHT_STRTAB), Addralign: 1}, []byte(names))
	section(elf.Section64{Name: name(".note.GNU-stack"), Type: uint32(elf.SHT_PROGBITS), Addralign: 1}, nil)

	header := newHeader(elf.ET_REL)
	header.Shoff, header.Shstrndx = uint64(len(file)), namesSection
	header.Shnum, header.Shentsize = uint16(len(sections)), uint16(binary.Size(sections[0]))
	copy(file, appendRecords(nil, header))
	return appendRecords(file, sections...), nil
}

func newHeader(kind elf.Type) elf.Header64 {
	header := elf.Header64{Type: uint16(kind), Machine: uint16(elf.EM_X86_64), Version: uint32(elf.EV_CURRENT)}
	copy(header.Ident[:], elf.ELFMAG)
	header.Ident[elf.EI_CLASS] = byte(elf.ELFCLASS64)
	header.Ident[elf.EI_DATA] = byte(elf.ELFDATA2LSB)
	header.Ident[elf.EI_VERSION] = byte(elf.EV_CURRENT)
	header.Ehsize = uint16(binary.Size(header))
	return header
}

func appendRecords[T elf.Header64 | elf.Prog64 | elf.Section64 | elf.Sym64](file []byte, records ...T) []byte {
	file, _ = binary.Append(file, binary.LittleEndian, records) // these types have fixed sizes
	return file
}

func padTo(file []byte, multiple int) []byte {
	return append(file, make([]byte, -len(file)&(multiple-1))...)
}
